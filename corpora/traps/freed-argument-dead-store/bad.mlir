func.func @f(%a: memref<4xi32>, %x: i32, %c: i1) {
  %c0 = arith.constant 0 : index
  scf.if %c {
    memref.dealloc %a : memref<4xi32>
  }
  return
}
