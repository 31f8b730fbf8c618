func.func @f() -> (f32) {
  %a = complex.constant [1000.0 : f32, 0.0 : f32] : complex<f32>
  %t = complex.tanh %a : complex<f32>
  %r = complex.re %t : complex<f32>
  return %r : f32
}
