module @m {
  func.func private @h(%m: memref<i32>) {
    %c1_i32 = arith.constant 1 : i32
    memref.store %c1_i32, %m[] : memref<i32>
    return
  }
  func.func private @g(%m: memref<i32>) {
    call @h(%m) : (memref<i32>) -> ()
    return
  }
  func.func @f(%m: memref<i32>) {
    call @g(%m) : (memref<i32>) -> ()
    return
  }
}
