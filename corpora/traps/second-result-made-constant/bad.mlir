memref.global "private" constant @g : memref<2xi32> = dense<[1, 2]>
func.func @f(%c: i1) -> memref<2xi32> {
  %g = memref.get_global @g : memref<2xi32>
  return %g : memref<2xi32>
}
