func.func private @log(%x: i32) {
  return
}
func.func @f(%x: i32, %p: i1) {
  scf.if %p {
    func.call @log(%x) : (i32) -> ()
  }
  return
}
