module {
  func.func private @use(memref<1x4xi32, strided<[?, ?], offset: ?>>)
  func.func @f(%arg0: memref<4xi32, strided<[2]>>) {
    %base_buffer, %offset, %sizes, %strides = memref.extract_strided_metadata %arg0 : memref<4xi32, strided<[2]>> -> memref<i32>, index, index, index
    %reinterpret_cast = memref.reinterpret_cast %base_buffer to offset: [0], sizes: [1, 4], strides: [8, 2] : memref<i32> to memref<1x4xi32, strided<[8, 2]>>
    %cast = memref.cast %reinterpret_cast : memref<1x4xi32, strided<[8, 2]>> to memref<1x4xi32, strided<[?, ?], offset: ?>>
    call @use(%cast) : (memref<1x4xi32, strided<[?, ?], offset: ?>>) -> ()
    return
  }
}
