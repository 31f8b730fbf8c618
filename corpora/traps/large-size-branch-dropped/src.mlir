func.func @f(%m: memref<2x?xi8>) -> i1 {
  %c1 = arith.constant 1 : index
  %c2147483648 = arith.constant 2147483648 : index
  %n = memref.dim %m, %c1 : memref<2x?xi8>
  %r = arith.cmpi ugt, %n, %c2147483648 : index
  return %r : i1
}
