module {
  func.func @f(%arg0: memref<4xi32, strided<[2], offset: 1>>, %arg1: index) -> index {
    %c2 = arith.constant 2 : index
    return %c2 : index
  }
}
