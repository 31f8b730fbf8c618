func.func @f(%m: memref<?xi32>, %a: vector<[4]xi32>) -> (vector<[4]xi32>) {
  %c0 = arith.constant 0 : index
  %r = vector.load %m[%c0] : memref<?xi32>, vector<[4]xi32>
  vector.store %a, %m[%c0] : memref<?xi32>, vector<[4]xi32>
  return %r : vector<[4]xi32>
}
