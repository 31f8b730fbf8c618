func.func @f() -> (i1) {
  %r = arith.constant false
  return %r : i1
}
