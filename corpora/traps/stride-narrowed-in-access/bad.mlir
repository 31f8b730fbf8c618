func.func @f(%m: memref<2xi8, strided<[?]>>) -> i8 {
  %c1 = arith.constant 1 : index
  %b, %o, %n, %s = memref.extract_strided_metadata %m : memref<2xi8, strided<[?]>> -> memref<i8>, index, index, index
  %w = arith.index_cast %s : index to i32
  %t = arith.index_cast %w : i32 to index
  %v = memref.reinterpret_cast %b to offset: [0], sizes: [2], strides: [%t] : memref<i8> to memref<2xi8, strided<[?]>>
  %r = memref.load %v[%c1] : memref<2xi8, strided<[?]>>
  return %r : i8
}
