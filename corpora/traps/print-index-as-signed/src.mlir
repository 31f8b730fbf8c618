func.func @f(%x: index) {
  vector.print %x : index
  return
}
