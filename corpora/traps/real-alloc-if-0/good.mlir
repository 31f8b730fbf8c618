module {
  func.func @f(%arg0: i1, %arg1: index, %arg2: i32, %arg3: memref<?xi32>) -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    cf.cond_br %arg0, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %alloc = memref.alloc(%arg1) : memref<?xi32>
    memref.store %arg2, %alloc[%c0] : memref<?xi32>
    cf.br ^bb3(%alloc : memref<?xi32>)
  ^bb2:  // pred: ^bb0
    cf.br ^bb3(%arg3 : memref<?xi32>)
  ^bb3(%0: memref<?xi32>):  // 2 preds: ^bb1, ^bb2
    cf.br ^bb4
  ^bb4:  // pred: ^bb3
    %1 = memref.load %0[%c0] : memref<?xi32>
    return %1 : i32
  }
}
