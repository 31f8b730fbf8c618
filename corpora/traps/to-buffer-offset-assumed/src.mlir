func.func @f(%t: tensor<4xf32>, %i: index) -> f32 {
  %m = bufferization.to_buffer %t read_only : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %v = memref.load %m[%i] : memref<4xf32, strided<[?], offset: ?>>
  return %v : f32
}
