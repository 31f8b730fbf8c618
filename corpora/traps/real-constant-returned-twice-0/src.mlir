memref.global "private" constant @g : memref<2xi32> = dense<[1, 2]>
func.func @f() -> (memref<2xi32>, memref<2xi32>) {
  %g = memref.get_global @g : memref<2xi32>
  %h = memref.get_global @g : memref<2xi32>
  return %g, %h : memref<2xi32>, memref<2xi32>
}
