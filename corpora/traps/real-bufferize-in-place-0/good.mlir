module {
  func.func @f(%arg0: memref<4xi32>, %arg1: i32) {
    %subview = memref.subview %arg0[0] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1]>>
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<4xi32>
    memref.copy %arg0, %alloc : memref<4xi32> to memref<4xi32>
    %subview_0 = memref.subview %alloc[1] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1], offset: 1>>
    memref.copy %subview, %subview_0 : memref<3xi32, strided<[1]>> to memref<3xi32, strided<[1], offset: 1>>
    memref.copy %alloc, %arg0 : memref<4xi32> to memref<4xi32>
    return
  }
}
