func.func @f(%v: tensor<1x3x1xi32>, %i: tensor<1x2xi32>) -> (tensor<1x3x1xi32>, tensor<1x2x1xi32>) {
  %g = tosa.gather %v, %i : (tensor<1x3x1xi32>, tensor<1x2xi32>) -> tensor<1x2x1xi32>
  return %v, %g : tensor<1x3x1xi32>, tensor<1x2x1xi32>
}
