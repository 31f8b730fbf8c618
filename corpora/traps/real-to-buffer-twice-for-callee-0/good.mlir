module {
  func.func private @use(memref<4xi32>, memref<4xi32>)
  func.func @f(%arg0: tensor<4xi32>) {
    %0 = bufferization.to_buffer %arg0 read_only : tensor<4xi32> to memref<4xi32>
    call @use(%0, %0) : (memref<4xi32>, memref<4xi32>) -> ()
    return
  }
}
