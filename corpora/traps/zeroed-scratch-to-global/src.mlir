func.func @f(%x: i32) -> i32 {
  %c0_i32 = arith.constant 0 : i32
  %g = memref.alloca() : memref<i32>
  memref.store %c0_i32, %g[] : memref<i32>
  %v = memref.load %g[] : memref<i32>
  %w = arith.addi %v, %x : i32
  memref.store %w, %g[] : memref<i32>
  return %w : i32
}
