func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.forall (%i) in (%n) {
    vector.print %c0 : index
  }
  scf.forall (%i) in (%n) {
    vector.print %i : index
  }
  return
}
