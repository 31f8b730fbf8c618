// The view's pointer is folded to its source's, as expand-strided-metadata did up to MLIR 19.
func.func @distance(%arena: memref<256xi8>) -> index {
  %start = memref.extract_aligned_pointer_as_index %arena : memref<256xi8> -> index
  %place = memref.extract_aligned_pointer_as_index %arena : memref<256xi8> -> index
  %distance = arith.subi %place, %start : index
  return %distance : index
}
