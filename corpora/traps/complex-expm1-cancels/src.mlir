func.func @f(%a: complex<f64>) -> (complex<f64>) {
  %r = complex.expm1 %a : complex<f64>
  return %r : complex<f64>
}
