func.func @f(%a: tensor<1xf32>) -> (tensor<1xf32>) {
  %l = arith.constant dense<1.0> : tensor<1xf32>
  %h = arith.constant dense<6.0> : tensor<1xf32>
  %m = arith.maxnumf %a, %l : tensor<1xf32>
  %r = arith.minnumf %m, %h : tensor<1xf32>
  return %r : tensor<1xf32>
}
