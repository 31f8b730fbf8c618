#map = affine_map<()[s0] -> (s0 * 4 + 1)>
module {
  func.func private @use(memref<2x2xi32, strided<[?, ?], offset: ?>>)
  func.func @f(%arg0: memref<4x4xi32>, %arg1: index) {
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<4x4xi32> -> memref<i32>, index, index, index, index, index
    %0 = affine.apply #map()[%arg1]
    %reinterpret_cast = memref.reinterpret_cast %base_buffer to offset: [%0], sizes: [2, 2], strides: [4, 1] : memref<i32> to memref<2x2xi32, strided<[4, 1], offset: ?>>
    %cast = memref.cast %reinterpret_cast : memref<2x2xi32, strided<[4, 1], offset: ?>> to memref<2x2xi32, strided<[?, ?], offset: ?>>
    call @use(%cast) : (memref<2x2xi32, strided<[?, ?], offset: ?>>) -> ()
    return
  }
}
