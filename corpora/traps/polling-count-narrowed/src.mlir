func.func private @next() -> i32
func.func private @log(i32)
func.func @f(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  cf.br ^loop(%c0, %c0 : i32, i32)
^loop(%i: i32, %last: i32):
  %v = func.call @next() : () -> i32
  %j = arith.addi %i, %c1 : i32
  %more = arith.cmpi ne, %v, %c0 : i32
  cf.cond_br %more, ^loop(%j, %v : i32, i32), ^exit
^exit:
  return %j : i32
}
