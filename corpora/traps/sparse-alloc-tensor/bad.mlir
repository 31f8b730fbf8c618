func.func @f(%a: tensor<4xi32>) -> tensor<4xi32> {
  %s = bufferization.alloc_tensor() : tensor<4xi32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>
  %e = tensor.empty() : tensor<4xi32>
  %r = linalg.mul ins(%a, %s : tensor<4xi32>, tensor<4xi32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
