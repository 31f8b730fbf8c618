func.func @f(%x: i32, %y: i32, %c: i1) -> i32 {
  return %y : i32
}
