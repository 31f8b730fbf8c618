func.func @f(%m: memref<8xi32>) -> index {
  %c63 = arith.constant 63 : index
  %a = memref.assume_alignment %m, 64 : memref<8xi32>
  %p = memref.extract_aligned_pointer_as_index %m : memref<8xi32> -> index
  %r = arith.andi %p, %c63 : index
  return %r : index
}
