func.func @f(%a: f16) -> (f8E5M2FNUZ) {
  %r = arith.truncf %a : f16 to f8E5M2FNUZ
  return %r : f8E5M2FNUZ
}
