func.func @f(%m: memref<4xi32>) -> memref<4xi32> {
  %k = bufferization.clone %m : memref<4xi32> to memref<4xi32>
  return %k : memref<4xi32>
}
