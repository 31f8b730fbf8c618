func.func @f(%v: tensor<1x3x3x1xf32>, %o: tensor<4x4x1x1xf32>) -> (tensor<4x4x1x1xf32>) {
  %r = linalg.winograd_filter_transform fmr(F_2_3) ins(%v : tensor<1x3x3x1xf32>) outs(%o : tensor<4x4x1x1xf32>) -> tensor<4x4x1x1xf32>
  return %r : tensor<4x4x1x1xf32>
}
