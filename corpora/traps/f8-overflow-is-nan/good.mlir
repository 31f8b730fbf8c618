func.func @f() -> (f8E4M3FN) {
  %a = arith.constant 448.0 : f32
  %r = arith.truncf %a : f32 to f8E4M3FN
  return %r : f8E4M3FN
}
