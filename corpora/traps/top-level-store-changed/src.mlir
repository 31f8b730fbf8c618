memref.global @g : memref<i32> = dense<0>
%v = arith.constant 1 : i32
%g = memref.get_global @g : memref<i32>
memref.store %v, %g[] : memref<i32>
func.func @f(%x: i32) -> i32 {
  return %x : i32
}
