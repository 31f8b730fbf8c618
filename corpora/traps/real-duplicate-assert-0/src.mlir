func.func @f(%c: i1, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %d = arith.cmpi sge, %i, %c0 : index
    cf.assert %d, "a"
    cf.assert %c, "b"
  }
  return
}
