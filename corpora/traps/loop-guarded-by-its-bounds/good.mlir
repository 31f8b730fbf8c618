func.func @f(%lo: index, %hi: index, %o: memref<index>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %g = arith.cmpi slt, %lo, %hi : index
  scf.if %g {
  scf.for %i = %lo to %hi step %c2 {
    memref.store %i, %o[] : memref<index>
  }
  }
  return
}
