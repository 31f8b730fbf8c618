module {
  func.func private @use(i32)
  func.func @f(%arg0: i1, %arg1: i32) -> i32 {
    %0 = ub.poison : i32
    cf.cond_br %arg0, ^bb1, ^bb2(%0 : i32)
  ^bb1:  // pred: ^bb0
    cf.br ^bb2(%arg1 : i32)
  ^bb2(%1: i32):  // 2 preds: ^bb0, ^bb1
    %c0_i32 = arith.constant 0 : i32
    %2 = arith.select %arg0, %1, %c0_i32 : i32
    call @use(%2) : (i32) -> ()
    return %2 : i32
  }
}
