func.func private @log(i32)
func.func @f(%x: i32) {
  func.call @log(%x) : (i32) -> ()
  return
}
