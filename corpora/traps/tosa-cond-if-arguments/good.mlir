func.func @f(%c: tensor<i1>, %a: tensor<2xi32>, %b: tensor<2xi32>) -> (tensor<2xi32>) {
  %k = tensor.extract %c[] : tensor<i1>
  %s = arith.subi %a, %b : tensor<2xi32>
  %r = arith.select %k, %a, %s : tensor<2xi32>
  return %r : tensor<2xi32>
}
