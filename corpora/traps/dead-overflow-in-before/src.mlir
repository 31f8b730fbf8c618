func.func @f(%x: index) -> index {
  %c0 = arith.constant 0 : index
  %c1000 = arith.constant 1000 : index
  %unused = affine.linearize_index [%x, %c0] by (18014398509481984) : index
  %r = arith.minsi %x, %c1000 : index
  return %r : index
}
