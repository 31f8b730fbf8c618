func.func private @use(memref<2x2xi32, strided<[?, ?], offset: ?>>)
func.func @f(%m: memref<4x4xi32>, %i: index) {
  %s = memref.subview %m[%i, 1] [2, 2] [1, 1] : memref<4x4xi32> to memref<2x2xi32, strided<[4, 1], offset: ?>>
  %c = memref.cast %s : memref<2x2xi32, strided<[4, 1], offset: ?>> to memref<2x2xi32, strided<[?, ?], offset: ?>>
  func.call @use(%c) : (memref<2x2xi32, strided<[?, ?], offset: ?>>) -> ()
  return
}
