module {
  func.func @f(%arg0: memref<4x8xi32>) -> (index, i32) {
    %c8 = arith.constant 8 : index
    %c1 = arith.constant 1 : index
    %subview = memref.subview %arg0[0, 1] [4, 1] [1, 1] : memref<4x8xi32> to memref<4x1xi32, strided<[8, 1], offset: 1>>
    %collapse_shape = memref.collapse_shape %subview [[0, 1]] : memref<4x1xi32, strided<[8, 1], offset: 1>> into memref<4xi32, strided<[8], offset: 1>>
    %0 = memref.load %collapse_shape[%c1] : memref<4xi32, strided<[8], offset: 1>>
    return %c8, %0 : index, i32
  }
}
