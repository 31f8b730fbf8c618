memref.global "private" @scratch : memref<2xi32> = uninitialized
func.func @f(%a: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %g = memref.get_global @scratch : memref<2xi32>
  memref.store %a, %g[%c1] : memref<2xi32>
  %r = memref.load %g[%c1] : memref<2xi32>
  return %r : i32
}
