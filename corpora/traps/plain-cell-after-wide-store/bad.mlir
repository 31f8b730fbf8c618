func.func @f(%x: i32) -> i8 {
  %e = arith.constant 0 : i32
  %s = arith.shrui %x, %e : i32
  %r = arith.trunci %s : i32 to i8
  return %r : i8
}
