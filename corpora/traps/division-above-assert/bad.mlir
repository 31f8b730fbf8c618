func.func @f(%x: i32, %y: i32) -> i32 {
  %z = arith.constant 0 : i32
  %c = arith.cmpi ne, %y, %z : i32
  %d = arith.divui %x, %y : i32
  cf.assert %c, "no"
  return %d : i32
}
