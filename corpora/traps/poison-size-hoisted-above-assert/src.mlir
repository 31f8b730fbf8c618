func.func @f(%n: index, %c: i1) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.if %c {
    %big = arith.constant 1000 : index
    %ok = arith.cmpi ult, %n, %big : index
    cf.assert %ok, "negative"
  }
  %m = arith.addi %n, %n : index
  %d = arith.select %c, %m, %c1 : index
  return %d : index
}
