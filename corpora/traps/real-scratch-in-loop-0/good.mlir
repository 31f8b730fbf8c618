module {
  func.func private @use(memref<4xi32>)
  func.func @f(%arg0: index, %arg1: i32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %alloc = memref.alloc() : memref<4xi32>
    scf.for %arg2 = %c0 to %arg0 step %c1 {
      memref.store %arg1, %alloc[%c0] : memref<4xi32>
      func.call @use(%alloc) : (memref<4xi32>) -> ()
    }
    return
  }
}
