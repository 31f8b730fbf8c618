func.func @f(%x: i32, %y: i32, %c: i1) -> i32 {
  %r = arith.select %c, %x, %y : i32
  return %r : i32
}
