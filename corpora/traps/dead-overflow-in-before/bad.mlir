func.func @f(%x: index) -> index {
  %c0 = arith.constant 0 : index
  %unused = affine.linearize_index [%x, %c0] by (18014398509481984) : index
  return %x : index
}
