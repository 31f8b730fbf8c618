func.func @mulf(%a0: tensor<2xf32>, %z: tensor<1xi8>, %a1: tensor<2xf32>) -> tensor<2xf32> {
  %a2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = "tosa.mul"(%a0, %a1, %a2) {} : (tensor<2xf32>, tensor<2xf32>, tensor<1xi8>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
