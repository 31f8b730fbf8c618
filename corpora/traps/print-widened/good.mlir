func.func @f(%x: i8) {
  %w = arith.extsi %x : i8 to i64
  vector.print %w : i64
  return
}
