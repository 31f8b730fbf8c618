func.func @f(%m: memref<2xi24>) -> i24 {
  %c1 = arith.constant 1 : index
  %r = memref.load %m[%c1] : memref<2xi24>
  return %r : i24
}
