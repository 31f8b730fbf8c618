func.func private @inner(i32) -> i1
func.func private @outer() -> i1
func.func @f() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  cf.br ^outer(%c0 : i32)
^outer(%kept: i32):
  cf.br ^inner(%c0 : i32)
^inner(%i: i32):
  %p = func.call @inner(%i) : (i32) -> i1
  %j = arith.addi %i, %c1 : i32
  cf.cond_br %p, ^inner(%j : i32), ^latch
^latch:
  %q = func.call @outer() : () -> i1
  cf.cond_br %q, ^outer(%i : i32), ^exit
^exit:
  return
}
