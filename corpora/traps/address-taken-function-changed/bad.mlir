func.func private @g(%x: i32) -> i32 {
  %c0_i32 = arith.constant 0 : i32
  return %c0_i32 : i32
}
func.func @f() -> ((i32) -> i32) {
  %c0_i32 = arith.constant 0 : i32
  %r = call @g(%c0_i32) : (i32) -> i32
  %p = func.constant @g : (i32) -> i32
  return %p : (i32) -> i32
}
