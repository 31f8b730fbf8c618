func.func @f() -> i64 {
  %r = arith.constant 3 : i64
  return %r : i64
}
