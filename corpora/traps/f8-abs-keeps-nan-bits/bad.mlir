func.func @f() -> (i8) {
  %r = arith.constant 126 : i8
  return %r : i8
}
