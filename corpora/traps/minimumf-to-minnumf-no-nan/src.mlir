func.func @f(%p: i1, %q: i1) -> f32 {
  %c0_f32 = arith.constant 0.0 : f32
  %c1_f32 = arith.constant 1.0 : f32
  %minus = arith.constant -0.0 : f32
  %a = arith.select %p, %minus, %c0_f32 : f32
  %b = arith.select %q, %minus, %c1_f32 : f32
  %r = arith.minimumf %a, %b : f32
  return %r : f32
}
