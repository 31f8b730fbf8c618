func.func @f(%t: tensor<4xf32>, %i: index) -> f32 {
  %m = bufferization.to_buffer %t read_only : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %c = memref.cast %m : memref<4xf32, strided<[?], offset: ?>> to memref<4xf32, strided<[?]>>
  %v = memref.load %c[%i] : memref<4xf32, strided<[?]>>
  return %v : f32
}
