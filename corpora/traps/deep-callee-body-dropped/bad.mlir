module @m {
  func.func private @h(memref<i32>)
  func.func private @g(%m: memref<i32>) {
    call @h(%m) : (memref<i32>) -> ()
    return
  }
  func.func @f(%m: memref<i32>) {
    call @g(%m) : (memref<i32>) -> ()
    return
  }
}
