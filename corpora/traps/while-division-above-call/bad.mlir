func.func private @check(i32) -> i1
func.func @f(%x: i32, %d: i32) -> i32 {
  cf.br ^loop(%x : i32)
^loop(%v: i32):
  %q = arith.divui %v, %d : i32
  %more = func.call @check(%v) : (i32) -> i1
  cf.cond_br %more, ^loop(%q : i32), ^exit
^exit:
  return %q : i32
}
