func.func @f() -> (f32) {
  %r = arith.constant 0x7FC00000 : f32
  return %r : f32
}
