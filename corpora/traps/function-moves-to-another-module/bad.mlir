module @inner {
  func.func @f(%x: i32) -> i32 {
    return %x : i32
  }
}
func.func @g(%x: i32) -> i32 {
  return %x : i32
}
