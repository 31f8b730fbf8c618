func.func @f(%a: tensor<1x1x2x1xi8>, %w: tensor<1x1x2x1xi8>, %b: tensor<1xi32>) -> (tensor<1x1x3x1xi32>) {
  %z = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.transpose_conv2d %a, %w, %b, %z, %z {acc_type = i32, out_pad = array<i64: 0, 0, 0, -1>, stride = array<i64: 1, 2>} : (tensor<1x1x2x1xi8>, tensor<1x1x2x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x3x1xi32>
  return %r : tensor<1x1x3x1xi32>
}
