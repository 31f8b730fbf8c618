func.func @f() -> (i1) {
  %r = arith.constant true
  return %r : i1
}
