func.func @"m::f"(%x: i32) -> i32 {
  return %x : i32
}
module @m {
  func.func @f(%x: i32) -> i32 {
    %c0_i32 = arith.constant 0 : i32
    return %c0_i32 : i32
  }
}
