func.func @f(%m: memref<4xi32>) {
  %from = memref.subview %m[1] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1], offset: 1>>
  %to = memref.subview %m[0] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1]>>
  %t = memref.alloca() : memref<3xi32>
  linalg.copy ins(%from : memref<3xi32, strided<[1], offset: 1>>) outs(%t : memref<3xi32>)
  linalg.copy ins(%t : memref<3xi32>) outs(%to : memref<3xi32, strided<[1]>>)
  return
}
