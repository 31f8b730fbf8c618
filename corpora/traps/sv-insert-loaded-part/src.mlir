func.func @f(%m: memref<?xi32>, %w: vector<[8]xi32>) -> (vector<[8]xi32>) {
  %c0 = arith.constant 0 : index
  %p = vector.load %m[%c0] : memref<?xi32>, vector<[4]xi32>
  %r = vector.scalable.insert %p, %w[0] : vector<[4]xi32> into vector<[8]xi32>
  return %r : vector<[8]xi32>
}
