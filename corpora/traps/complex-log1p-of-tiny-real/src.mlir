func.func @f() -> (f32) {
  %a = complex.constant [1.0e-20 : f32, 0.0 : f32] : complex<f32>
  %l = complex.log1p %a : complex<f32>
  %r = complex.re %l : complex<f32>
  return %r : f32
}
