func.func @f(%a: i32, %b: i32) -> i32 {
  %x = arith.bitcast %a : i32 to f32
  %y = arith.bitcast %b : i32 to f32
  %z = math.copysign %x, %y : f32
  %r = arith.bitcast %z : f32 to i32
  return %r : i32
}
