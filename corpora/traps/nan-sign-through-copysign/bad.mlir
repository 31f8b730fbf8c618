func.func @f(%x: f64) -> f64 {
  %c1_f64 = arith.constant 1.0 : f64
  %s = math.copysign %c1_f64, %x : f64
  %n = math.isnan %x : f64
  %r = arith.select %n, %c1_f64, %s : f64
  return %r : f64
}
