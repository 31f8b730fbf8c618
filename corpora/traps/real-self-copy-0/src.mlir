func.func @f(%m: memref<4xi32>, %o: memref<4xi32>) {
  linalg.copy ins(%m : memref<4xi32>) outs(%o : memref<4xi32>)
  return
}
