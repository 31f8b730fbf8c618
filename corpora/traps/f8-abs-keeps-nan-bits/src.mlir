func.func @f() -> (i8) {
  %a = arith.constant 125 : i8
  %x = arith.bitcast %a : i8 to f8E5M2
  %n = math.absf %x : f8E5M2
  %r = arith.bitcast %n : f8E5M2 to i8
  return %r : i8
}
