memref.global "private" @g : memref<i32> = dense<0>
func.func @main(%x: i32) -> i32 {
  %g = memref.get_global @g : memref<i32>
  %r = func.call @f(%g, %x) : (memref<i32>, i32) -> i32
  return %r : i32
}
func.func @f(%a: memref<i32>, %x: i32) -> i32 {
  %g = memref.get_global @g : memref<i32>
  memref.store %x, %a[] : memref<i32>
  %v = memref.load %g[] : memref<i32>
  return %v : i32
}
