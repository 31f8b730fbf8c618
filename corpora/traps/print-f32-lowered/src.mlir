func.func @f(%x: f32) {
  vector.print %x : f32
  return
}
