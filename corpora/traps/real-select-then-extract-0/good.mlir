module {
  func.func @f(%arg0: i1, %arg1: tensor<?xi32>, %arg2: tensor<?xi32>, %arg3: index) -> i32 {
    %0 = arith.select %arg0, %arg1, %arg2 : tensor<?xi32>
    %extracted = tensor.extract %0[%arg3] : tensor<?xi32>
    return %extracted : i32
  }
}
