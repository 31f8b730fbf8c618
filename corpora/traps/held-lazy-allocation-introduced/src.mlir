func.func @f(%out: memref<3xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  scf.for %i = %c0 to %c3 step %c1 {
    memref.store %c7, %out[%i] : memref<3xindex>
  }
  return
}
