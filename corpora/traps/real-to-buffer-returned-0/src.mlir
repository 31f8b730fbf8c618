func.func @f(%m: memref<4xi32>) -> memref<?xi32> {
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32>
  %u = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
  %b = bufferization.to_buffer %u read_only : tensor<?xi32> to memref<?xi32>
  return %b : memref<?xi32>
}
