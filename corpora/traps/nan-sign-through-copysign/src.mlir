func.func @f(%x: f64) -> f64 {
  %c1_f64 = arith.constant 1.0 : f64
  %s = math.copysign %c1_f64, %x : f64
  return %s : f64
}
