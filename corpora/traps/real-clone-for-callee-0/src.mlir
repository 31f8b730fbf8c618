func.func private @use(memref<4xi32>)
func.func @f(%m: memref<4xi32>) {
  %c = bufferization.clone %m : memref<4xi32> to memref<4xi32>
  func.call @use(%c) : (memref<4xi32>) -> ()
  memref.dealloc %c : memref<4xi32>
  return
}
