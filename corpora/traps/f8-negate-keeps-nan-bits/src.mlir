func.func @f(%a: i8) -> (i8) {
  %x = arith.bitcast %a : i8 to f8E5M2
  %n = arith.negf %x : f8E5M2
  %r = arith.bitcast %n : f8E5M2 to i8
  return %r : i8
}
