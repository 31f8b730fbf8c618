func.func private @log(i32)
func.func @f(%x: i32, %p: i1) {
  scf.if %p {
    func.call @log(%x) : (i32) -> ()
  }
  return
}
