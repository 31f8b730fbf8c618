memref.global @g : memref<i32> = dense<0>
func.func @f(%a: memref<i32>, %x: i32) -> i32 {
  %t = bufferization.clone %a : memref<i32> to memref<i32>
  %g = memref.get_global @g : memref<i32>
  memref.store %x, %g[] : memref<i32>
  %v = memref.load %t[] : memref<i32>
  memref.dealloc %t : memref<i32>
  return %v : i32
}
