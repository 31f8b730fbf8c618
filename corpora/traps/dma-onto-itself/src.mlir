func.func @f(%a: memref<4xi32>) {
  return
}
