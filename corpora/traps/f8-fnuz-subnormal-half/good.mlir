func.func @f(%a: f16) -> (f8E5M2FNUZ) {
  %h = arith.extf %a : f16 to f32
  %r = arith.truncf %h : f32 to f8E5M2FNUZ
  return %r : f8E5M2FNUZ
}
