func.func private @get() -> memref<4xi32>
func.func @f() -> memref<4xi32> {
  %a = func.call @get() : () -> memref<4xi32>
  %b = func.call @get() : () -> memref<4xi32>
  return %b : memref<4xi32>
}
