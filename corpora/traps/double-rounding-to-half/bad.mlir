func.func @f(%x: f64) -> f16 {
  %y = arith.truncf %x : f64 to f32
  %r = arith.truncf %y : f32 to f16
  return %r : f16
}
