memref.global "private" constant @g : memref<2xi32> = dense<[1, 2]>
func.func private @use(memref<2xi32>, memref<2xi32>)
func.func @f() {
  %g = memref.get_global @g : memref<2xi32>
  %h = memref.get_global @g : memref<2xi32>
  func.call @use(%g, %h) : (memref<2xi32>, memref<2xi32>) -> ()
  return
}
