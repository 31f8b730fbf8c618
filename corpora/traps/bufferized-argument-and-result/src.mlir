func.func @f(%t: tensor<4xi32>, %x: i32) -> tensor<4xi32> {
  %c1 = arith.constant 1 : index
  %r = tensor.insert %x into %t[%c1] : tensor<4xi32>
  return %r : tensor<4xi32>
}
