func.func @f() -> f16 {
  %r = arith.constant -1.0 : f16
  return %r : f16
}
