func.func private @get() -> memref<?xi32>
func.func private @tick()
func.func @f(%i: index) -> i32 {
  %a = func.call @get() : () -> memref<?xi32>
  %v = memref.load %a[%i] : memref<?xi32>
  func.call @tick() : () -> ()
  return %v : i32
}
