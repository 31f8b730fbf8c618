func.func @f(%x: index) -> index {
  affine.if affine_set<()[s] : (s * 18014398509481984 + 1 >= 0)>()[%x] {
  }
  return %x : index
}
