func.func @f(%a: tensor<2x2xi32>) -> (tensor<4xi32>) {
  %s = tosa.const_shape {values = dense<[4]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %t = tosa.transpose %a {perms = array<i32: 1, 0>} : (tensor<2x2xi32>) -> tensor<2x2xi32>
  %r = tosa.reshape %a, %s : (tensor<2x2xi32>, !tosa.shape<1>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
