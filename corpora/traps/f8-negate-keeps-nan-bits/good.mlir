func.func @f(%a: i8) -> (i8) {
  %s = arith.constant -128 : i8
  %r = arith.xori %a, %s : i8
  return %r : i8
}
