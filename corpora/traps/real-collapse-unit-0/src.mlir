func.func @f(%m: memref<4x8xi32>) -> (index, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.subview %m[0, 1] [4, 1] [1, 1] : memref<4x8xi32> to memref<4x1xi32, strided<[8, 1], offset: 1>>
  %c = memref.collapse_shape %s [[0, 1]] : memref<4x1xi32, strided<[8, 1], offset: 1>> into memref<4xi32, strided<[8], offset: 1>>
  %b, %o, %z, %t = memref.extract_strided_metadata %c : memref<4xi32, strided<[8], offset: 1>> -> memref<i32>, index, index, index
  %v = memref.load %c[%c1] : memref<4xi32, strided<[8], offset: 1>>
  return %t, %v : index, i32
}
