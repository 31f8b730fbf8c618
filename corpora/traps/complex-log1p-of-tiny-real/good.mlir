func.func @f() -> (f32) {
  %r = arith.constant 1.0e-20 : f32
  return %r : f32
}
