func.func @f(%b: i16) -> i16 {
  %c32767_i16 = arith.constant 32767 : i16
  %r = arith.andi %b, %c32767_i16 : i16
  return %r : i16
}
