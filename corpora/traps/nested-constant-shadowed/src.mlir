memref.global @k : memref<i32> = dense<0>
func.func @set(%x: i32) {
  %g = memref.get_global @k : memref<i32>
  memref.store %x, %g[] : memref<i32>
  return
}
module @inner {
  memref.global "private" constant @k : memref<i32> = dense<5>
  func.func @get() -> i32 {
    %g = memref.get_global @k : memref<i32>
    %r = memref.load %g[] : memref<i32>
    return %r : i32
  }
}
