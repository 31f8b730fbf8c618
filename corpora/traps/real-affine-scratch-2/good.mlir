module {
  func.func private @use(memref<4xi32>)
  memref.global "private" @s : memref<i32> = dense<0>
  func.func @f(%arg0: memref<8xi32>, %arg1: memref<8xi32>) {
    %alloc = memref.alloc() : memref<8xi32>
    affine.for %arg2 = 0 to 8 step 3 {
      %0 = ub.poison : i32
      %1 = vector.transfer_read %arg0[%arg2], %0 : memref<8xi32>, vector<3xi32>
      vector.transfer_write %1, %alloc[%arg2] : vector<3xi32>, memref<8xi32>
    }
    affine.for %arg2 = 0 to 8 step 3 {
      %0 = ub.poison : i32
      %1 = vector.transfer_read %alloc[%arg2], %0 : memref<8xi32>, vector<3xi32>
      vector.transfer_write %1, %arg1[%arg2] : vector<3xi32>, memref<8xi32>
    }
    memref.dealloc %alloc : memref<8xi32>
    return
  }
}
