func.func private @use(i8 {llvm.signext})
func.func @f(%x: i8) {
  func.call @use(%x) : (i8) -> ()
  return
}
