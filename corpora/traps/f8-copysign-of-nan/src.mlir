func.func @f() -> (f8E4M3FN) {
  %b = arith.constant -1 : i8
  %n = arith.bitcast %b : i8 to f8E4M3FN
  %o = arith.constant 1.0 : f8E4M3FN
  %r = math.copysign %o, %n : f8E4M3FN
  return %r : f8E4M3FN
}
