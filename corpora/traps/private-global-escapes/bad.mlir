memref.global "private" @g : memref<i32> = dense<3>
func.func @cell() -> memref<i32> {
  %g = memref.get_global @g : memref<i32>
  return %g : memref<i32>
}
func.func @get() -> i32 {
  %c3_i32 = arith.constant 3 : i32
  return %c3_i32 : i32
}
