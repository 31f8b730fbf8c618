func.func @f(%x: i8) {
  vector.print %x : i8
  return
}
