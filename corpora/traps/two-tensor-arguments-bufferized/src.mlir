func.func @f(%t: tensor<4xi32>, %u: tensor<4xi32>, %x: i32) -> (tensor<4xi32>, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = tensor.insert %x into %t[%c0] : tensor<4xi32>
  %y = tensor.extract %u[%c0] : tensor<4xi32>
  return %r, %y : tensor<4xi32>, i32
}
