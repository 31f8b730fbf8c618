func.func @f(%c: tensor<i1>, %a: tensor<2xi32>, %b: tensor<2xi32>) -> (tensor<2xi32>) {
  %r = "tosa.cond_if"(%c, %a, %b) ({
  ^bb0(%x: tensor<2xi32>, %y: tensor<2xi32>):
    tosa.yield %x : tensor<2xi32>
  }, {
  ^bb0(%x: tensor<2xi32>, %y: tensor<2xi32>):
    %s = tosa.sub %x, %y : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
    tosa.yield %s : tensor<2xi32>
  }) : (tensor<i1>, tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
