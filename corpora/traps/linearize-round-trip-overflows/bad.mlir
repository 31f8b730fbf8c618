func.func @f(%a: index) -> index {
  %c0 = arith.constant 0 : index
  %l = affine.linearize_index [%a, %c0] by (1024) : index
  %r:2 = affine.delinearize_index %l into (1024) : index, index
  return %r#0 : index
}
