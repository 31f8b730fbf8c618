func.func @f(%x: i32, %n: index) -> i32 {
  %z = arith.constant 0 : i32
  return %z : i32
}
