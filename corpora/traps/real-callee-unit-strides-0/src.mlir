func.func private @use(memref<1x4xi32, strided<[?, ?], offset: ?>>)
func.func @f(%m: memref<4xi32, strided<[2]>>) {
  %s = memref.expand_shape %m [[0, 1]] output_shape [1, 4] : memref<4xi32, strided<[2]>> into memref<1x4xi32, strided<[8, 2]>>
  %c = memref.cast %s : memref<1x4xi32, strided<[8, 2]>> to memref<1x4xi32, strided<[?, ?], offset: ?>>
  func.call @use(%c) : (memref<1x4xi32, strided<[?, ?], offset: ?>>) -> ()
  return
}
