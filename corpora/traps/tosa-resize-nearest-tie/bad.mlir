func.func @f(%a: tensor<1x1x2x1xi8>) -> (tensor<1x1x3x1xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e0 = tensor.extract %a[%c0, %c0, %c0, %c0] : tensor<1x1x2x1xi8>
  %e1 = tensor.extract %a[%c0, %c0, %c1, %c0] : tensor<1x1x2x1xi8>
  %r = tensor.from_elements %e0, %e0, %e1 : tensor<1x1x3x1xi8>
  return %r : tensor<1x1x3x1xi8>
}
