func.func @mulsh(%a0: tensor<2xi32>, %a1: tensor<2xi32>) -> tensor<2xi32> {
  %a2 = "tosa.const"() <{values = dense<5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = "tosa.mul"(%a0, %a1, %a2) {} : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
