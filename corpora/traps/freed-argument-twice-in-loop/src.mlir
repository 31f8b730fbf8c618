func.func @f(%a: memref<4xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %n step %c1 {
    %now = arith.cmpi eq, %i, %c2 : index
    scf.if %now {
      memref.dealloc %a : memref<4xi32>
    }
  }
  return
}
