func.func private @use(memref<4xf32>)
func.func @f(%a: memref<4xf32>) {
  func.call @use(%a) : (memref<4xf32>) -> ()
  return
}
