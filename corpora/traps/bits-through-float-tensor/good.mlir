func.func @f(%t: tensor<4xi32>) -> i32 {
  %c2 = arith.constant 2 : index
  %r = tensor.extract %t[%c2] : tensor<4xi32>
  return %r : i32
}
