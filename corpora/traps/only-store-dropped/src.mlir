memref.global "private" @g : memref<i32> = dense<0>
func.func @set(%x: i32) {
  %g = memref.get_global @g : memref<i32>
  memref.store %x, %g[] : memref<i32>
  return
}
func.func @get() -> i64 {
  %g = memref.get_global @g : memref<i32>
  %v = memref.load %g[] : memref<i32>
  %w = arith.extsi %v : i32 to i64
  return %w : i64
}
