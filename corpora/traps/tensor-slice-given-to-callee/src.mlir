func.func private @use(tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
func.func @f(%t: tensor<2xi32>) -> tensor<2xi32> {
  %s = tensor.extract_slice %t[0] [2] [1] : tensor<2xi32> to tensor<2xi32>
  %r = func.call @use(%s, %t) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
