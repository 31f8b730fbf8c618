func.func @f(%v: tensor<1x3x1xi32>, %i: tensor<1x2xi32>, %n: tensor<1x2x1xi32>) -> (tensor<1x2x1xi32>) {
  %s = tosa.scatter %v, %i, %n : (tensor<1x3x1xi32>, tensor<1x2xi32>, tensor<1x2x1xi32>) -> tensor<1x3x1xi32>
  %r = tosa.gather %v, %i : (tensor<1x3x1xi32>, tensor<1x2xi32>) -> tensor<1x2x1xi32>
  return %r : tensor<1x2x1xi32>
}
