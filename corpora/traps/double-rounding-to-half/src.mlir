func.func @f(%x: f64) -> f16 {
  %r = arith.truncf %x : f64 to f16
  return %r : f16
}
