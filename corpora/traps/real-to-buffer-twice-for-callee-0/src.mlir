func.func private @use(memref<4xi32>, memref<4xi32>)
func.func @f(%t: tensor<4xi32>) {
  %a = bufferization.to_buffer %t read_only : tensor<4xi32> to memref<4xi32>
  %b = bufferization.to_buffer %t read_only : tensor<4xi32> to memref<4xi32>
  func.call @use(%a, %b) : (memref<4xi32>, memref<4xi32>) -> ()
  return
}
