module {
  func.func @f(%arg0: i1, %arg1: tensor<?xi32>, %arg2: tensor<?xi32>) -> index {
    %0 = bufferization.to_buffer %arg2 : tensor<?xi32> to memref<?xi32, strided<[?], offset: ?>>
    %1 = bufferization.to_buffer %arg1 : tensor<?xi32> to memref<?xi32, strided<[?], offset: ?>>
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %2 = scf.if %arg0 -> (index) {
      %dim = memref.dim %1, %c0 : memref<?xi32, strided<[?], offset: ?>>
      scf.yield %dim : index
    } else {
      %dim = memref.dim %0, %c0 : memref<?xi32, strided<[?], offset: ?>>
      scf.yield %dim : index
    }
    return %2 : index
  }
}
