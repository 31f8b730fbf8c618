func.func @f(%a: index) -> index {
  %r = affine.apply affine_map<()[a] -> (a ceildiv 8)>()[%a]
  return %r : index
}
