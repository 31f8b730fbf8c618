memref.global @g : memref<i32> = dense<0>
func.func private @h(%p: memref<i32>, %x: i32) -> i32 {
  %g = memref.get_global @g : memref<i32>
  memref.store %x, %g[] : memref<i32>
  %v = memref.load %p[] : memref<i32>
  return %v : i32
}
func.func @f(%a: memref<i32>, %x: i32) -> i32 {
  %v = func.call @h(%a, %x) : (memref<i32>, i32) -> i32
  return %v : i32
}
