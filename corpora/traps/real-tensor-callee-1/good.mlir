module {
  func.func private @use(memref<4xi32>)
  func.func @f(%arg0: i32, %arg1: index) -> i32 {
    %0 = tensor.empty() : tensor<4xi32>
    %1 = linalg.fill ins(%arg0 : i32) outs(%0 : tensor<4xi32>) -> tensor<4xi32>
    %2 = bufferization.to_buffer %1 read_only : tensor<4xi32> to memref<4xi32>
    call @use(%2) : (memref<4xi32>) -> ()
    return %arg0 : i32
  }
}
