func.func @f() -> (f32) {
  %r = arith.constant 1.0 : f32
  return %r : f32
}
