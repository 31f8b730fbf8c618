func.func @f() -> (i64) {
  %r = arith.constant 0 : i64
  return %r : i64
}
