module {
  func.func private @use(memref<4xi32>)
  func.func @f(%arg0: memref<4xi32>) {
    call @use(%arg0) : (memref<4xi32>) -> ()
    return
  }
}
