func.func @f(%x: i32, %r: memref<4xi32>) {
  linalg.fill ins(%x : i32) outs(%r : memref<4xi32>)
  return
}
