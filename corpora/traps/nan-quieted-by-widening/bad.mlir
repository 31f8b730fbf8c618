func.func @f(%b: i32) -> i32 {
  %x = arith.bitcast %b : i32 to f32
  %w = arith.extf %x : f32 to f64
  %y = arith.truncf %w : f64 to f32
  %r = arith.bitcast %y : f32 to i32
  return %r : i32
}
