func.func @f(%m: memref<?xi32>, %k: vector<[4]xi1>, %p: vector<[4]xi32>) -> (vector<[4]xi32>) {
  %c0 = arith.constant 0 : index
  %r = vector.maskedload %m[%c0], %k, %p : memref<?xi32>, vector<[4]xi1>, vector<[4]xi32> into vector<[4]xi32>
  return %r : vector<[4]xi32>
}
