func.func private @use(tensor<4xi32>) -> tensor<4xi32>
func.func @f() -> tensor<4xi32> {
  %a = tensor.empty() : tensor<4xi32>
  %r = func.call @use(%a) : (tensor<4xi32>) -> tensor<4xi32>
  %b = tensor.empty() : tensor<4xi32>
  %s = func.call @use(%b) : (tensor<4xi32>) -> tensor<4xi32>
  %t = arith.addi %r, %s : tensor<4xi32>
  return %t : tensor<4xi32>
}
