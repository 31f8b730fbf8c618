module {
  func.func @f(%arg0: memref<4x8xi32>) -> (index, i32) {
    %c8 = arith.constant 8 : index
    %c1 = arith.constant 1 : index
    %0 = memref.load %arg0[%c1, %c1] : memref<4x8xi32>
    return %c8, %0 : index, i32
  }
}
