memref.global constant @g : memref<2xi32> = dense<[1, 2]>
func.func private @use(memref<2xi32>)
func.func @f(%i: index) -> i32 {
  %g = memref.get_global @g : memref<2xi32>
  func.call @use(%g) : (memref<2xi32>) -> ()
  %h = memref.get_global @g : memref<2xi32>
  %v = memref.load %h[%i] : memref<2xi32>
  return %v : i32
}
