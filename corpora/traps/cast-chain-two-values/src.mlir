func.func @f(%x: i32, %y: i32) -> i32 {
  %p = builtin.unrealized_conversion_cast %x, %y : i32, i32 to tuple<i32, i32>
  %q:2 = builtin.unrealized_conversion_cast %p : tuple<i32, i32> to i32, i32
  %r = arith.subi %q#0, %q#1 : i32
  return %r : i32
}
