func.func @f(%a: tensor<2xi32>) -> (tensor<2xi32>) {
  %y = tosa.reverse %a {axis = 0 : i32} : (tensor<2xi32>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}
