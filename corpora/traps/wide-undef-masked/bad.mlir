func.func @f() -> (i64) {
  %r = arith.constant 1 : i64
  return %r : i64
}
