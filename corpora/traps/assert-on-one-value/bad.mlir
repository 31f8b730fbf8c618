func.func private @g(%x: i32) -> i32 {
  %c3_i32 = arith.constant 3 : i32
  %c123456789_i32 = arith.constant 123456789 : i32
  %y = arith.muli %x, %c3_i32 : i32
  %ok = arith.cmpi ne, %y, %c123456789_i32 : i32
  cf.assert %ok, "no"
  return %y : i32
}
func.func @f(%x: i32) -> i32 {
  %r = call @g(%x) : (i32) -> i32
  return %r : i32
}
