module {
  func.func @f(%arg0: i1, %arg1: tensor<?xi32>, %arg2: tensor<?xi32>) -> tensor<?xi32> {
    %0 = arith.select %arg0, %arg1, %arg2 : tensor<?xi32>
    return %0 : tensor<?xi32>
  }
}
