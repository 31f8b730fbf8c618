func.func private @use(memref<4xf32>)
func.func @f(%x: memref<4xf32>) {
  func.call @use(%x) : (memref<4xf32>) -> ()
  return
}
