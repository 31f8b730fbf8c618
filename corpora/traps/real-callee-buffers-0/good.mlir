module {
  func.func private @use(memref<4xi32>)
  func.func @f(%arg0: i32, %arg1: i32) {
    %alloca = memref.alloca() : memref<4xi32>
    linalg.fill ins(%arg0 : i32) outs(%alloca : memref<4xi32>)
    call @use(%alloca) : (memref<4xi32>) -> ()
    %alloca_0 = memref.alloca() : memref<4xi32>
    linalg.fill ins(%arg1 : i32) outs(%alloca_0 : memref<4xi32>)
    call @use(%alloca_0) : (memref<4xi32>) -> ()
    return
  }
}
