func.func private @use(memref<?x?xf32, strided<[?, ?], offset: ?>>)
func.func @f(%a: memref<?x?xf32, strided<[?, ?], offset: ?>>) {
  func.call @use(%a) : (memref<?x?xf32, strided<[?, ?], offset: ?>>) -> ()
  return
}
