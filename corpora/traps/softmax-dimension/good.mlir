func.func @f(%a: tensor<2x2xf32>, %o: tensor<2x2xf32>) -> (tensor<2x2xf32>) {
  %r = linalg.softmax dimension(1) ins(%a : tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
