func.func @f(%a: tensor<2x2xi32>) -> (tensor<2x2xi32>) {
  %z = "tosa.const"() <{values = dense<true> : tensor<i1>}> : () -> tensor<i1>
  %r:2 = "tosa.while_loop"(%z, %a) ({
  ^bb0(%i: tensor<i1>, %x: tensor<2x2xi32>):
    tosa.yield %i : tensor<i1>
  }, {
  ^bb0(%i: tensor<i1>, %x: tensor<2x2xi32>):
    %j = tosa.logical_not %i : (tensor<i1>) -> tensor<i1>
    %y = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x2xi32>) -> tensor<2x2xi32>
    tosa.yield %j, %y : tensor<i1>, tensor<2x2xi32>
  }) : (tensor<i1>, tensor<2x2xi32>) -> (tensor<i1>, tensor<2x2xi32>)
  return %r#1 : tensor<2x2xi32>
}
