module {
  func.func private @use(memref<4xi32>)
  func.func @f(%arg0: i32, %arg1: index) -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<4xi32>
    linalg.fill ins(%arg0 : i32) outs(%alloc : memref<4xi32>)
    call @use(%alloc) : (memref<4xi32>) -> ()
    %0 = memref.load %alloc[%c1] : memref<4xi32>
    return %0 : i32
  }
}
