func.func @f() -> (i1) {
  %a = complex.constant [1.0e-20, 0.0] : complex<f64>
  %l = complex.expm1 %a : complex<f64>
  %x = complex.re %l : complex<f64>
  %z = arith.constant 0.0 : f64
  %r = arith.cmpf ogt, %x, %z : f64
  return %r : i1
}
