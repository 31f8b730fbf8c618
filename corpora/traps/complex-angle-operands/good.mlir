func.func @f(%a: complex<f64>) -> (f64) {
  %x = complex.re %a : complex<f64>
  %y = complex.im %a : complex<f64>
  %r = math.atan2 %y, %x : f64
  return %r : f64
}
