module {
  func.func private @use(memref<4xi32>)
  func.func @f(%arg0: memref<4xi32>) {
    %alloc = memref.alloc() : memref<4xi32>
    memref.copy %arg0, %alloc : memref<4xi32> to memref<4xi32>
    call @use(%alloc) : (memref<4xi32>) -> ()
    memref.dealloc %alloc : memref<4xi32>
    return
  }
}
