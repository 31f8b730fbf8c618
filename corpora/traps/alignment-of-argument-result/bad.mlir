memref.global "private" constant @g : memref<2xf32> = dense<[1.0, 2.0]>
func.func @f() -> memref<2xf32> {
  %a = memref.get_global @g : memref<2xf32>
  return %a : memref<2xf32>
}
