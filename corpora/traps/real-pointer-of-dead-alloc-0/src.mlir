func.func @f(%m: memref<8xi8>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %s = memref.subview %m[4] [4] [1] : memref<8xi8> to memref<4xi8, strided<[1], offset: 4>>
  %p = memref.extract_aligned_pointer_as_index %s : memref<4xi8, strided<[1], offset: 4>> -> index
  return %p : index
}
