func.func @f(%a: f32, %b: f32, %h: bf16) -> (f32, f32, bf16) {
  %m = arith.maxnumf %a, %b : f32
  %e = arith.extf %h : bf16 to f32
  %t = arith.truncf %a : f32 to bf16
  return %m, %e, %t : f32, f32, bf16
}
