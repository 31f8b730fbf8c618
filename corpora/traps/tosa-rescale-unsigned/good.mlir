func.func @f(%a: tensor<1xi8>) -> (tensor<1xi8>) {
  %k = arith.constant dense<-128> : tensor<1xi8>
  %r = arith.xori %a, %k : tensor<1xi8>
  return %r : tensor<1xi8>
}
