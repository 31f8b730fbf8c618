func.func private @log(i32)
func.func @f(%x: i32) {
  %magic = arith.constant 123456789 : i32
  func.call @log(%x) : (i32) -> ()
  cf.br ^spin(%x : i32)
^spin(%v: i32):
  %more = arith.cmpi eq, %v, %magic : i32
  %zero = arith.constant 0 : i32
  cf.cond_br %more, ^spin(%zero : i32), ^exit
^exit:
  return
}
