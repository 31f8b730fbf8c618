func.func @f(%x: index) {
  %w = arith.index_cast %x : index to i64
  vector.print %w : i64
  return
}
