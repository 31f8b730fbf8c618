memref.global "private" @g : memref<i32> = dense<3>
func.func @cell() -> memref<i32> {
  %g = memref.get_global @g : memref<i32>
  return %g : memref<i32>
}
func.func @get() -> i32 {
  %g = memref.get_global @g : memref<i32>
  %r = memref.load %g[] : memref<i32>
  return %r : i32
}
