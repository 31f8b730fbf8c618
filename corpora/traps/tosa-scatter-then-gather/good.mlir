func.func @f(%v: tensor<1x3x1xi32>, %i: tensor<1x2xi32>, %n: tensor<1x2x1xi32>) -> (tensor<1x2x1xi32>) {
  return %n : tensor<1x2x1xi32>
}
