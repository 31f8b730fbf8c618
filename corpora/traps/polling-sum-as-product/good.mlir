func.func private @next() -> i32
func.func private @log(i32)
func.func @f(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  cf.br ^loop(%c0, %c0 : i32, i32)
^loop(%i: i32, %sum: i32):
  %v = func.call @next() : () -> i32
  %j = arith.addi %i, %c1 : i32
  %s = arith.addi %v, %sum : i32
  func.call @log(%s) : (i32) -> ()
  %more = arith.cmpi ne, %j, %n : i32
  cf.cond_br %more, ^loop(%j, %s : i32, i32), ^exit
^exit:
  return
}
