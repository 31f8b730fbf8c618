func.func @f(%a: tensor<2xi32>) -> (tensor<2xi32>) {
  %z = "tosa.const"() <{values = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %r:2 = "tosa.while_loop"(%z, %a) ({
  ^bb0(%i: tensor<i32>, %x: tensor<2xi32>):
    %n = "tosa.const"() <{values = dense<3> : tensor<i32>}> : () -> tensor<i32>
    %c = tosa.greater_equal %n, %i : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %c : tensor<i1>
  }, {
  ^bb0(%i: tensor<i32>, %x: tensor<2xi32>):
    %o = "tosa.const"() <{values = dense<1> : tensor<i32>}> : () -> tensor<i32>
    %j = tosa.add %i, %o : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %y = tosa.reverse %x {axis = 0 : i32} : (tensor<2xi32>) -> tensor<2xi32>
    tosa.yield %j, %y : tensor<i32>, tensor<2xi32>
  }) : (tensor<i32>, tensor<2xi32>) -> (tensor<i32>, tensor<2xi32>)
  return %r#1 : tensor<2xi32>
}
