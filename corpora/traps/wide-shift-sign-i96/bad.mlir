func.func @f(%a: i96) -> (i32) {
  %c = arith.constant 70 : i96
  %s = arith.shrui %a, %c : i96
  %r = arith.trunci %s : i96 to i32
  return %r : i32
}
