func.func @f(%t: tensor<4xi32>) -> i32 {
  %c2 = arith.constant 2 : index
  %x = tensor.bitcast %t : tensor<4xi32> to tensor<4xf32>
  %y = tensor.extract %x[%c2] : tensor<4xf32>
  %r = arith.bitcast %y : f32 to i32
  return %r : i32
}
