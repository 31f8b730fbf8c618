memref.global @g : memref<i32> = dense<0>
func.func private @k(%a: memref<i32> {llvm.noalias}) -> i32 {
  %c1_i32 = arith.constant 1 : i32
  %c2_i32 = arith.constant 2 : i32
  %g = memref.get_global @g : memref<i32>
  memref.store %c1_i32, %a[] : memref<i32>
  memref.store %c2_i32, %g[] : memref<i32>
  %r = memref.load %a[] : memref<i32>
  return %r : i32
}
func.func @f() -> i32 {
  %g = memref.get_global @g : memref<i32>
  %r = call @k(%g) : (memref<i32>) -> i32
  return %r : i32
}
