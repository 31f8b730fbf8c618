func.func private @printI64(i64)
func.func @f(%x: i32) {
  %w = arith.extui %x : i32 to i64
  func.call @printI64(%w) : (i64) -> ()
  return
}
