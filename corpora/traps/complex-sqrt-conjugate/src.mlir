func.func @f(%a: complex<f32>) -> (complex<f32>) {
  %c = complex.conj %a : complex<f32>
  %r = complex.sqrt %c : complex<f32>
  return %r : complex<f32>
}
