func.func @f(%a: index) -> index {
  %r = affine.apply affine_map<()[a] -> ((a + 7) floordiv 8)>()[%a]
  return %r : index
}
