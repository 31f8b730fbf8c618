// A strided depthwise convolution and a pointwise one, added to a shortcut.
!op = !transform.any_op
func.func @f(%x: tensor<2x113x113x32xf32>, %d: tensor<3x3x32xf32>, %p: tensor<1x1x32x32xf32>) -> tensor<2x56x56x32xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x56x56x32xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x56x56x32xf32>) -> tensor<2x56x56x32xf32>
  %deep = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
      ins(%x, %d : tensor<2x113x113x32xf32>, tensor<3x3x32xf32>) outs(%init : tensor<2x56x56x32xf32>) -> tensor<2x56x56x32xf32>
  %point = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%deep, %p : tensor<2x56x56x32xf32>, tensor<1x1x32x32xf32>) outs(%init : tensor<2x56x56x32xf32>) -> tensor<2x56x56x32xf32>
  %shortcut = tensor.extract_slice %x[0, 1, 1, 0] [2, 56, 56, 32] [1, 2, 2, 1] : tensor<2x113x113x32xf32> to tensor<2x56x56x32xf32>
  %y = linalg.add ins(%point, %shortcut : tensor<2x56x56x32xf32>, tensor<2x56x56x32xf32>) outs(%empty : tensor<2x56x56x32xf32>) -> tensor<2x56x56x32xf32>
  return %y : tensor<2x56x56x32xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %sum = transform.structured.match ops{["linalg.add"]} in %root : (!op) -> !op
    %tile, %loops:3 = transform.structured.fuse %sum tile_sizes [1, 5, 12, 0] : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}
