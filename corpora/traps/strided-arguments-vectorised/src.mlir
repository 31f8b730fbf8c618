func.func @f(%a: memref<4xi32, strided<[1], offset: ?>>, %b: memref<4xi32, strided<[1], offset: ?>>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %v = memref.load %a[%i] : memref<4xi32, strided<[1], offset: ?>>
    memref.store %v, %b[%i] : memref<4xi32, strided<[1], offset: ?>>
  }
  return
}
