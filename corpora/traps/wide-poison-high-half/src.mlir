func.func @f(%a: i128) -> (i8) {
  %r = arith.trunci %a : i128 to i8
  return %r : i8
}
