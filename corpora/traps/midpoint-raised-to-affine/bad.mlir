func.func @f(%a: index, %b: index) -> index {
  %r = affine.apply affine_map<()[a, b] -> ((a + b) floordiv 2)>()[%a, %b]
  return %r : index
}
