func.func @f(%a: i64, %b: i64) -> (i64) {
  %x = arith.extui %a : i64 to i65
  %y = arith.extui %b : i64 to i65
  %s = arith.addi %x, %y : i65
  %c = arith.constant 64 : i65
  %h = arith.shrsi %s, %c : i65
  %r = arith.trunci %h : i65 to i64
  return %r : i64
}
