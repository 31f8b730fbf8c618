func.func @f(%m: memref<4xi32>, %at: vector<4xi32>) {
  %c0 = arith.constant 0 : index
  %k = arith.constant dense<true> : vector<4xi1>
  vector.scatter %m[%c0] [%at], %k, %at : memref<4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  return
}
