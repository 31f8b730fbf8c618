module {
  func.func @f(%arg0: memref<4xi32, strided<[?], offset: ?>>, %arg1: memref<4xi32, strided<[?], offset: ?>>, %arg2: i32) -> (memref<4xi32, strided<[?], offset: ?>>, i32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    memref.store %arg2, %arg0[%c0] : memref<4xi32, strided<[?], offset: ?>>
    %0 = memref.load %arg1[%c0] : memref<4xi32, strided<[?], offset: ?>>
    return %arg0, %0 : memref<4xi32, strided<[?], offset: ?>>, i32
  }
}
