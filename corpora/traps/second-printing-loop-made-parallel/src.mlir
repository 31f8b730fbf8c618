func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.forall (%i) in (%n) {
    vector.print %c0 : index
  }
  scf.for %i = %c0 to %n step %c1 {
    vector.print %i : index
  }
  return
}
