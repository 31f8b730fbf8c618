func.func @f(%n: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  cf.br ^loop(%c0 : i32)
^loop(%i: i32):
  %o = builtin.unrealized_conversion_cast %i : i32 to f32
  %next = arith.addi %i, %c1 : i32
  %more = arith.cmpi slt, %next, %n : i32
  cf.cond_br %more, ^loop(%next : i32), ^exit
^exit:
  %b = builtin.unrealized_conversion_cast %o : f32 to i32
  return %i : i32
}
