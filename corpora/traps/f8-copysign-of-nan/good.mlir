func.func @f() -> (f8E4M3FN) {
  %r = arith.constant -1.0 : f8E4M3FN
  return %r : f8E4M3FN
}
