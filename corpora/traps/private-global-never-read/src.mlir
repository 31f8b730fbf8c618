memref.global "private" @last : memref<i32> = dense<0>
func.func @f(%x: i32) -> i32 {
  %g = memref.get_global @last : memref<i32>
  memref.store %x, %g[] : memref<i32>
  return %x : i32
}
