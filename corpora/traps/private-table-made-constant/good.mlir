memref.global "private" constant @t : memref<4xi32> = dense<[2, 3, 5, 7]>
func.func @f(%i: index) -> i32 {
  %g = memref.get_global @t : memref<4xi32>
  %s = memref.subview %g[2] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 2>>
  %r = memref.load %s[%i] : memref<2xi32, strided<[1], offset: 2>>
  return %r : i32
}
