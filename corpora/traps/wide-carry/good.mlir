func.func @f(%a: i64, %b: i64) -> (i64) {
  %s = arith.addi %a, %b : i64
  %c = arith.cmpi ult, %s, %a : i64
  %r = arith.extui %c : i1 to i64
  return %r : i64
}
