func.func @f(%a: i96) -> (i32) {
  %c = arith.constant 64 : i96
  %d = arith.constant 6 : i32
  %s = arith.shrui %a, %c : i96
  %t = arith.trunci %s : i96 to i32
  %r = arith.shrsi %t, %d : i32
  return %r : i32
}
