func.func @f(%a: tensor<1xf32>, %b: tensor<1xf32>) -> (tensor<1xf32>) {
  %r = arith.maximumf %a, %b : tensor<1xf32>
  return %r : tensor<1xf32>
}
