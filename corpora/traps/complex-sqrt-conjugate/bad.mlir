func.func @f(%a: complex<f32>) -> (complex<f32>) {
  %c = complex.sqrt %a : complex<f32>
  %r = complex.neg %c : complex<f32>
  return %r : complex<f32>
}
