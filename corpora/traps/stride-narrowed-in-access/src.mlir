func.func @f(%m: memref<2xi8, strided<[?]>>) -> i8 {
  %c1 = arith.constant 1 : index
  %r = memref.load %m[%c1] : memref<2xi8, strided<[?]>>
  return %r : i8
}
