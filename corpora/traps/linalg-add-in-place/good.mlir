func.func @f(%m: memref<?xi32>) {
  linalg.add ins(%m, %m : memref<?xi32>, memref<?xi32>) outs(%m : memref<?xi32>)
  return
}
