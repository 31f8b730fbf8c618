func.func @f(%n: index, %c: i1) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.if %c {
    %ok = arith.cmpi sge, %n, %c0 : index
    cf.assert %ok, "negative"
  }
  %d = arith.select %c, %n, %c1 : index
  return %d : index
}
