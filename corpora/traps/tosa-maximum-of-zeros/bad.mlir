func.func @f(%a: tensor<1xf32>, %b: tensor<1xf32>) -> (tensor<1xf32>) {
  %r = tosa.maximum %a, %b : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}
