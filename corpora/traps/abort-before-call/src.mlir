func.func private @log(i32)
func.func @f(%c: i1, %x: i32) {
  func.call @log(%x) : (i32) -> ()
  cf.assert %c, "c"
  return
}
