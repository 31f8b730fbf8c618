func.func @f(%a: index) -> index {
  return %a : index
}
