module {
  func.func private @use(tensor<4xi32>) -> tensor<4xi32>
  func.func @f() -> tensor<4xi32> {
    %0 = tensor.empty() : tensor<4xi32>
    %1 = call @use(%0) : (tensor<4xi32>) -> tensor<4xi32>
    %2 = call @use(%0) : (tensor<4xi32>) -> tensor<4xi32>
    %3 = arith.addi %1, %2 : tensor<4xi32>
    return %3 : tensor<4xi32>
  }
}
