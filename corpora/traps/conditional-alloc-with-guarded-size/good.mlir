func.func @f(%n: index, %m: memref<?xi32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = arith.cmpi sgt, %n, %c0 : index
  %e = memref.dim %m, %c0 : memref<?xi32>
  %d = arith.select %c, %n, %e : index
  return %d : index
}
