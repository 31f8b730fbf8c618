func.func private @check(i32) -> i1
func.func @f(%x: i32, %d: i32) -> i32 {
  cf.br ^loop(%x : i32)
^loop(%v: i32):
  %more = func.call @check(%v) : (i32) -> i1
  %q = arith.divui %v, %d : i32
  %t = arith.constant true
  %done = arith.xori %more, %t : i1
  cf.cond_br %done, ^exit, ^loop(%q : i32)
^exit:
  return %q : i32
}
