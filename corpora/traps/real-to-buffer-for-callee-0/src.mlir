func.func private @use(memref<4xi32, strided<[?], offset: ?>>)
func.func @f(%m: memref<4xi32>) {
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32>
  %b = bufferization.to_buffer %t read_only : tensor<4xi32> to memref<4xi32, strided<[?], offset: ?>>
  func.call @use(%b) : (memref<4xi32, strided<[?], offset: ?>>) -> ()
  return
}
