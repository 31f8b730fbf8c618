func.func private @get() -> memref<4xi32>
func.func private @use(memref<4xi32>)
func.func @f(%a: memref<4xi32>) {
  %m = func.call @get() : () -> memref<4xi32>
  func.call @use(%m) : (memref<4xi32>) -> ()
  return
}
