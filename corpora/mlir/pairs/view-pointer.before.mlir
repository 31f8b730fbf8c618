// How far a row lies into its arena.
func.func @distance(%arena: memref<256xi8>) -> index {
  %bytes = arith.constant 32 : index
  %row = memref.view %arena[%bytes][] : memref<256xi8> to memref<8xf32>
  %start = memref.extract_aligned_pointer_as_index %arena : memref<256xi8> -> index
  %place = memref.extract_aligned_pointer_as_index %row : memref<8xf32> -> index
  %distance = arith.subi %place, %start : index
  return %distance : index
}
