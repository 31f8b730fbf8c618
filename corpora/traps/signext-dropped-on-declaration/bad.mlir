func.func private @use(i8)
func.func @f(%x: i8) {
  func.call @use(%x) : (i8) -> ()
  return
}
