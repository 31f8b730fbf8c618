func.func @f(%x: f32) -> i32 {
  %y = arith.negf %x : f32
  %r = arith.bitcast %y : f32 to i32
  return %r : i32
}
