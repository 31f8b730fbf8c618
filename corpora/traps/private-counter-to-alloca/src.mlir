memref.global "private" @n : memref<i32> = dense<0>
func.func @next() -> i32 {
  %c1_i32 = arith.constant 1 : i32
  %g = memref.get_global @n : memref<i32>
  %v = memref.load %g[] : memref<i32>
  %w = arith.addi %v, %c1_i32 : i32
  memref.store %w, %g[] : memref<i32>
  return %w : i32
}
