memref.global "private" @s : memref<i32> = dense<0>
func.func @f(%x: i32) -> i32 {
  %g = memref.get_global @s : memref<i32>
  %v = memref.load %g[] : memref<i32>
  %w = arith.addi %v, %x : i32
  memref.store %w, %g[] : memref<i32>
  return %w : i32
}
