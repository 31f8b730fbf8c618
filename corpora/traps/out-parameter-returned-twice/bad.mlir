func.func @f(%c: i1, %x: i32, %o: memref<1xi32>, %p: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = arith.constant 7 : i32
  memref.store %x, %o[%c0] : memref<1xi32>
  memref.store %k, %p[%c0] : memref<1xi32>
  return
}
