func.func private @fill(i64)
func.func @f(%m: memref<4xi32>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %c4_i64 = arith.constant 4 : i64
  memref.store %x, %m[%c1] : memref<4xi32>
  %p = memref.extract_aligned_pointer_as_index %m : memref<4xi32> -> index
  %w = arith.index_cast %p : index to i64
  %q = arith.addi %w, %c4_i64 : i64
  call @fill(%q) : (i64) -> ()
  %r = memref.load %m[%c1] : memref<4xi32>
  return %r : i32
}
