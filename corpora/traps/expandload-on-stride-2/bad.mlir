func.func @f(%s: memref<4xi32, strided<[2]>>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %k = arith.constant dense<true> : vector<4xi1>
  %z = arith.constant dense<0> : vector<4xi32>
  %r = vector.expandload %s[%c0], %k, %z : memref<4xi32, strided<[2]>>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  return %r : vector<4xi32>
}
