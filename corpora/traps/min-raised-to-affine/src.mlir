func.func @f(%a: index, %b: index) -> index {
  %r = arith.minsi %a, %b : index
  return %r : index
}
