func.func @f(%x: f32) -> i32 {
  %z = arith.constant -0.0 : f32
  %y = arith.subf %z, %x : f32
  %r = arith.bitcast %y : f32 to i32
  return %r : i32
}
