func.func @f(%m: memref<4xi32>) -> memref<4xi32> {
  %k = memref.alloc() : memref<4xi32>
  memref.copy %m, %k : memref<4xi32> to memref<4xi32>
  return %k : memref<4xi32>
}
