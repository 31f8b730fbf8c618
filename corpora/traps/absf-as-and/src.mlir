func.func @f(%b: i16) -> i16 {
  %x = arith.bitcast %b : i16 to bf16
  %y = math.absf %x : bf16
  %r = arith.bitcast %y : bf16 to i16
  return %r : i16
}
