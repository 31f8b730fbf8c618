func.func @f(%x: i32, %y: i32) -> (i32, i32) {
  return %y, %y : i32, i32
}
