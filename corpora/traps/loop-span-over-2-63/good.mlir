func.func @f() -> i64 {
  %r = arith.constant 4 : i64
  return %r : i64
}
