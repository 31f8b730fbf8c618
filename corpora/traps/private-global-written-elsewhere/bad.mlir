memref.global "private" @g : memref<i32> = dense<3>
func.func private @put(%m: memref<i32>, %x: i32) {
  memref.store %x, %m[] : memref<i32>
  return
}
func.func @set(%x: i32) {
  %g = memref.get_global @g : memref<i32>
  call @put(%g, %x) : (memref<i32>, i32) -> ()
  return
}
func.func @get() -> i32 {
  %c3_i32 = arith.constant 3 : i32
  return %c3_i32 : i32
}
