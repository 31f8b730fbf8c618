func.func @f(%x: i64) -> f32 {
  %y = arith.sitofp %x : i64 to f64
  %r = arith.truncf %y : f64 to f32
  return %r : f32
}
