module {
  func.func private @use(memref<2x2xi32, strided<[?, ?], offset: ?>>)
  func.func @f(%arg0: memref<4x4xi32>, %arg1: index) {
    %subview = memref.subview %arg0[%arg1, 1] [2, 2] [1, 1] : memref<4x4xi32> to memref<2x2xi32, strided<[4, 1], offset: ?>>
    %cast = memref.cast %subview : memref<2x2xi32, strided<[4, 1], offset: ?>> to memref<2x2xi32, strided<[?, ?], offset: ?>>
    call @use(%cast) : (memref<2x2xi32, strided<[?, ?], offset: ?>>) -> ()
    return
  }
}
