memref.global "private" constant @g : memref<2xi32> = dense<[1, 2]>
func.func @f(%c: i1) -> memref<2xi32> {
  %g = memref.get_global @g : memref<2xi32>
  %a = memref.alloc() : memref<2xi32>
  memref.copy %g, %a : memref<2xi32> to memref<2xi32>
  %s = arith.select %c, %g, %a : memref<2xi32>
  return %s : memref<2xi32>
}
