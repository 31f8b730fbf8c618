func.func @f(%a: index, %b: index) -> index {
  %r = affine.min affine_map<()[a, b] -> (a, b)>()[%a, %b]
  return %r : index
}
