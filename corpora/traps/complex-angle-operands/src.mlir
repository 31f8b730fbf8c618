func.func @f(%a: complex<f64>) -> (f64) {
  %r = complex.angle %a : complex<f64>
  return %r : f64
}
