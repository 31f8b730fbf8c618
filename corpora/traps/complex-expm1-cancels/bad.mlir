func.func @f(%a: complex<f64>) -> (complex<f64>) {
  %e = complex.exp %a : complex<f64>
  %o = complex.constant [1.0, 0.0] : complex<f64>
  %r = complex.sub %e, %o : complex<f64>
  return %r : complex<f64>
}
