module {
  func.func private @use(i32)
  func.func @f(%arg0: i1, %arg1: i32) -> i32 {
    %c0_i32 = arith.constant 0 : i32
    %alloca = memref.alloca() : memref<i32>
    scf.if %arg0 {
      memref.store %arg1, %alloca[] : memref<i32>
    } else {
    }
    %0 = memref.load %alloca[] : memref<i32>
    %c0_i32_0 = arith.constant 0 : i32
    %1 = arith.select %arg0, %0, %c0_i32_0 : i32
    call @use(%1) : (i32) -> ()
    return %1 : i32
  }
}
