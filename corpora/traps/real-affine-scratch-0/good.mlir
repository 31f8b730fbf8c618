module {
  func.func private @use(memref<4xi32>)
  memref.global "private" @s : memref<i32> = dense<0>
  func.func @f(%arg0: memref<8xi32>, %arg1: memref<8xi32>) {
    %alloc = memref.alloc() : memref<8xi32>
    affine.for %arg2 = 0 to 8 {
      %0 = affine.load %arg0[%arg2] : memref<8xi32>
      affine.store %0, %alloc[%arg2] : memref<8xi32>
      %1 = affine.load %alloc[%arg2] : memref<8xi32>
      affine.store %1, %arg1[%arg2] : memref<8xi32>
    }
    memref.dealloc %alloc : memref<8xi32>
    return
  }
}
