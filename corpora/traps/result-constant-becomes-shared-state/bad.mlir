memref.global "private" @g : memref<4xi32> = uninitialized
func.func @f() -> memref<4xi32> {
  %a = memref.get_global @g : memref<4xi32>
  return %a : memref<4xi32>
}
