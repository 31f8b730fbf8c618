func.func @f(%m: memref<2x4xi32>, %v: vector<4xi32>) {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %at = arith.constant dense<[3, 1, 2, 3]> : vector<4xi32>
  %k = arith.constant dense<[false, true, true, true]> : vector<4xi1>
  vector.scatter %m[%c1, %c0] [%at], %k, %v : memref<2x4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  return
}
