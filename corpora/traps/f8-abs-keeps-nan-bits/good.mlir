func.func @f() -> (i8) {
  %r = arith.constant 125 : i8
  return %r : i8
}
