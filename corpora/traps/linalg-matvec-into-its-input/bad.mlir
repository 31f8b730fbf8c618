func.func @f(%a: memref<2x2xi32>, %x: memref<2xi32>) {
  linalg.matvec ins(%a, %x : memref<2x2xi32>, memref<2xi32>) outs(%x : memref<2xi32>)
  return
}
