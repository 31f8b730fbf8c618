memref.global "private" @scratch : memref<2xi32> = uninitialized
func.func @f(%a: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @scratch : memref<2xi32>
  memref.store %a, %g[%c0] : memref<2xi32>
  %r = memref.load %g[%c0] : memref<2xi32>
  return %r : i32
}
