func.func @f(%a: i32, %b: i32) -> i32 {
  %c2147483647_i32 = arith.constant 2147483647 : i32
  %cm2147483648_i32 = arith.constant -2147483648 : i32
  %m = arith.andi %a, %c2147483647_i32 : i32
  %s = arith.andi %b, %cm2147483648_i32 : i32
  %r = arith.ori %m, %s : i32
  return %r : i32
}
