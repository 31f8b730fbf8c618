func.func private @flush(i32)
func.func @f(%x: i32) {
  call @flush(%x) : (i32) -> ()
  return
}
