func.func @f(%m: memref<8xi32>) -> index {
  %c0 = arith.constant 0 : index
  %a = memref.assume_alignment %m, 64 : memref<8xi32>
  return %c0 : index
}
