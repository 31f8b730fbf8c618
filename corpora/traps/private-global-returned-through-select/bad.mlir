memref.global "private" @g : memref<i32> = dense<0>
func.func @handle(%c: i1, %m: memref<i32>) -> memref<i32> {
  %g = memref.get_global @g : memref<i32>
  %s = arith.select %c, %g, %m : memref<i32>
  return %s : memref<i32>
}
func.func @f(%a: memref<i32>, %x: i32) -> i32 {
  %g = memref.get_global @g : memref<i32>
  %v = memref.load %g[] : memref<i32>
  memref.store %x, %a[] : memref<i32>
  return %v : i32
}
