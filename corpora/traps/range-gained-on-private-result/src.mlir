func.func private @low(%x: i32) -> (i32) {
  %c15_i32 = arith.constant 15 : i32
  %r = arith.andi %x, %c15_i32 : i32
  return %r : i32
}
func.func @f(%x: i32) -> i32 {
  %r = call @low(%x) : (i32) -> i32
  return %r : i32
}
