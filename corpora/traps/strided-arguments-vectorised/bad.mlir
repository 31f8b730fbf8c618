func.func @f(%a: memref<4xi32, strided<[1], offset: ?>>, %b: memref<4xi32, strided<[1], offset: ?>>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %a[%c0] : memref<4xi32, strided<[1], offset: ?>>, vector<4xi32>
  vector.store %v, %b[%c0] : memref<4xi32, strided<[1], offset: ?>>, vector<4xi32>
  return
}
