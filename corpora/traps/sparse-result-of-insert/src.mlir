func.func @f(%x: i32) -> tensor<4xi32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>> {
  %c2 = arith.constant 2 : index
  %e = tensor.empty() : tensor<4xi32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>
  %r = tensor.insert %x into %e[%c2] : tensor<4xi32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>
  return %r : tensor<4xi32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>
}
