func.func @f(%s: memref<4xi32, strided<[?]>>, %v: vector<4xi32>) {
  %c0 = arith.constant 0 : index
  %k = arith.constant dense<true> : vector<4xi1>
  vector.compressstore %s[%c0], %k, %v : memref<4xi32, strided<[?]>>, vector<4xi1>, vector<4xi32>
  return
}
