module {
  func.func private @use(memref<4xi32>)
  func.func @f(%arg0: i32, %arg1: i32) {
    %alloc = memref.alloc() : memref<4xi32>
    linalg.fill ins(%arg0 : i32) outs(%alloc : memref<4xi32>)
    call @use(%alloc) : (memref<4xi32>) -> ()
    %alloc_0 = memref.alloc() : memref<4xi32>
    linalg.fill ins(%arg1 : i32) outs(%alloc_0 : memref<4xi32>)
    call @use(%alloc_0) : (memref<4xi32>) -> ()
    memref.dealloc %alloc : memref<4xi32>
    memref.dealloc %alloc_0 : memref<4xi32>
    return
  }
}
