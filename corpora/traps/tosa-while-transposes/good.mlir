func.func @f(%a: tensor<2x2xi32>) -> (tensor<2x2xi32>) {
  %y = tosa.transpose %a {perms = array<i32: 1, 0>} : (tensor<2x2xi32>) -> tensor<2x2xi32>
  return %y : tensor<2x2xi32>
}
