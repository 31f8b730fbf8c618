func.func private @use(memref<*xf32>, memref<*xf32>)
func.func @f(%a: memref<*xf32>, %b: memref<*xf32>) {
  func.call @use(%a, %b) : (memref<*xf32>, memref<*xf32>) -> ()
  return
}
