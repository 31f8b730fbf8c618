func.func @f(%n: i64) -> i64 {
  %z = arith.constant 0 : i64
  %o = arith.constant 1 : i64
  cf.br ^h(%z, %z : i64, i64)
^h(%i: i64, %a: i64):
  %c = arith.cmpi slt, %i, %n : i64
  cf.cond_br %c, ^b, ^e
^b:
  %t = arith.trunci %i : i64 to i32
  %k = arith.extsi %t : i32 to i64
  %b = arith.addi %a, %k : i64
  %j = arith.addi %i, %o : i64
  cf.br ^h(%j, %b : i64, i64)
^e:
  return %a : i64
}
