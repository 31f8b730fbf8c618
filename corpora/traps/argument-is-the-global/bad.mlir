memref.global @g : memref<i32> = dense<0>
func.func @f(%a: memref<i32>, %x: i32) -> i32 {
  %c0_i32 = arith.constant 0 : i32
  %g = memref.get_global @g : memref<i32>
  memref.store %x, %g[] : memref<i32>
  memref.store %c0_i32, %a[] : memref<i32>
  return %x : i32
}
