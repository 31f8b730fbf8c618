func.func @f(%x: i32) {
  vector.print %x : i32
  return
}
