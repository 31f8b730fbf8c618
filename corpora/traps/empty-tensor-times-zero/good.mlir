func.func @f(%a: tensor<4xi32>) -> tensor<4xi32> {
  %e = tensor.empty() : tensor<4xi32>
  %zero = arith.constant dense<0> : tensor<4xi32>
  %z = arith.muli %e, %zero : tensor<4xi32>
  %r = arith.ori %z, %a : tensor<4xi32>
  return %r : tensor<4xi32>
}
