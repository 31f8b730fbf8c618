module {
  func.func private @use(memref<4xi32, strided<[?], offset: ?>>)
  func.func @f(%arg0: memref<4xi32>) {
    %cast = memref.cast %arg0 : memref<4xi32> to memref<4xi32, strided<[?], offset: ?>>
    call @use(%cast) : (memref<4xi32, strided<[?], offset: ?>>) -> ()
    return
  }
}
