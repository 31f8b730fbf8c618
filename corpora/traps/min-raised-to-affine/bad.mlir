func.func @f(%a: index, %b: index) -> index {
  %m = affine.min affine_map<()[a, b] -> (a - b, 0)>()[%a, %b]
  %r = arith.addi %m, %b : index
  return %r : index
}
