func.func @f(%x: i32) -> tensor<4xi32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>> {
  %c1_i32 = arith.constant 1 : i32
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %e = tensor.empty() : tensor<4xi32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>
  %o = tensor.insert %c1_i32 into %e[%c0] : tensor<4xi32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>
  %r = tensor.insert %x into %o[%c2] : tensor<4xi32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>
  return %r : tensor<4xi32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>
}
