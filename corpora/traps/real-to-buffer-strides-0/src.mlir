func.func @f(%m: memref<4xi32, strided<[2], offset: 1>>, %i: index) -> index {
  %t = bufferization.to_tensor %m restrict : memref<4xi32, strided<[2], offset: 1>> to tensor<4xi32>
  %b = bufferization.to_buffer %t read_only : tensor<4xi32> to memref<4xi32, strided<[?], offset: ?>>
  %p, %o, %z, %s = memref.extract_strided_metadata %b : memref<4xi32, strided<[?], offset: ?>> -> memref<i32>, index, index, index
  return %s : index
}
