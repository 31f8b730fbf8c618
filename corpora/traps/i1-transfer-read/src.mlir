func.func @f(%m: memref<8xi1>) -> i1 {
  %c3 = arith.constant 3 : index
  %r = memref.load %m[%c3] : memref<8xi1>
  return %r : i1
}
