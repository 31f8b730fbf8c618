func.func @f(%a: tensor<4xi32>, %x: i32) -> (tensor<2x2xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %s = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %n = tosa.bitwise_not %a : (tensor<4xi32>) -> tensor<4xi32>
  %v = tosa.reshape %n, %s : (tensor<4xi32>, !tosa.shape<2>) -> tensor<2x2xi32>
  %u = tensor.insert %x into %n[%c0] : tensor<4xi32>
  %w = tosa.reshape %u, %s : (tensor<4xi32>, !tosa.shape<2>) -> tensor<2x2xi32>
  return %w, %u : tensor<2x2xi32>, tensor<4xi32>
}
