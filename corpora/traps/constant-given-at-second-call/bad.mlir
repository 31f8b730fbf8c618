memref.global "private" constant @g : memref<2xi32> = dense<[1, 2]>
func.func private @use(memref<2xi32>, i1)
func.func @f() {
  %no = arith.constant false
  %yes = arith.constant true
  %g = memref.get_global @g : memref<2xi32>
  %h = memref.get_global @g : memref<2xi32>
  %a = memref.alloca() : memref<2xi32>
  memref.copy %g, %a : memref<2xi32> to memref<2xi32>
  func.call @use(%g, %no) : (memref<2xi32>, i1) -> ()
  func.call @use(%h, %yes) : (memref<2xi32>, i1) -> ()
  return
}
