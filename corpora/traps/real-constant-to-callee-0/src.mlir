memref.global "private" constant @g : memref<2xi32> = dense<[1, 2]>
func.func private @use(memref<2xi32>)
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %g = memref.get_global @g : memref<2xi32>
  func.call @use(%g) : (memref<2xi32>) -> ()
  %v = memref.load %g[%c1] : memref<2xi32>
  return %v : i32
}
