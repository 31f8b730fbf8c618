func.func @f(%a: i128) -> (i8) {
  %c = arith.constant 128 : i128
  %s = arith.shli %a, %c : i128
  %o = arith.ori %s, %a : i128
  %r = arith.trunci %o : i128 to i8
  return %r : i8
}
