func.func private @log(i32)
func.func @f(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %any = arith.cmpi ne, %c0, %n : i32
  cf.cond_br %any, ^loop(%c0 : i32), ^exit
^loop(%i: i32):
  func.call @log(%i) : (i32) -> ()
  %j = arith.addi %i, %c1 : i32
  %more = arith.cmpi ne, %j, %n : i32
  cf.cond_br %more, ^loop(%j : i32), ^exit
^exit:
  return
}
