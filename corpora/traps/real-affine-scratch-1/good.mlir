module {
  func.func private @use(memref<4xi32>)
  memref.global "private" @s : memref<i32> = dense<0>
  func.func @f(%arg0: memref<8xi32>, %arg1: memref<8xi32>) {
    %c8 = arith.constant 8 : index
    %c0 = arith.constant 0 : index
    %c8_0 = arith.constant 8 : index
    %c0_1 = arith.constant 0 : index
    %c8_2 = arith.constant 8 : index
    %c0_3 = arith.constant 0 : index
    %c8_4 = arith.constant 8 : index
    %c0_5 = arith.constant 0 : index
    %c0_6 = arith.constant 0 : index
    %alloc = memref.alloc() : memref<8xi32>
    %alloc_7 = memref.alloc() : memref<8xi32, 1>
    affine.for %arg2 = 0 to 8 {
      %0 = affine.load %arg0[%arg2] : memref<8xi32>
      affine.store %0, %alloc_7[%arg2] : memref<8xi32, 1>
    }
    %alloc_8 = memref.alloc() : memref<8xi32, 1>
    affine.for %arg2 = 0 to 8 {
      %0 = affine.load %alloc_7[%arg2] : memref<8xi32, 1>
      affine.store %0, %alloc_8[%arg2] : memref<8xi32, 1>
    }
    affine.for %arg2 = 0 to 8 {
      %0 = affine.load %alloc_8[%arg2] : memref<8xi32, 1>
      affine.store %0, %alloc[%arg2] : memref<8xi32>
    }
    memref.dealloc %alloc_8 : memref<8xi32, 1>
    memref.dealloc %alloc_7 : memref<8xi32, 1>
    %alloc_9 = memref.alloc() : memref<8xi32, 1>
    affine.for %arg2 = 0 to 8 {
      %0 = affine.load %alloc[%arg2] : memref<8xi32>
      affine.store %0, %alloc_9[%arg2] : memref<8xi32, 1>
    }
    %alloc_10 = memref.alloc() : memref<8xi32, 1>
    affine.for %arg2 = 0 to 8 {
      %0 = affine.load %alloc_9[%arg2] : memref<8xi32, 1>
      affine.store %0, %alloc_10[%arg2] : memref<8xi32, 1>
    }
    affine.for %arg2 = 0 to 8 {
      %0 = affine.load %alloc_10[%arg2] : memref<8xi32, 1>
      affine.store %0, %arg1[%arg2] : memref<8xi32>
    }
    memref.dealloc %alloc_10 : memref<8xi32, 1>
    memref.dealloc %alloc_9 : memref<8xi32, 1>
    memref.dealloc %alloc : memref<8xi32>
    return
  }
}
