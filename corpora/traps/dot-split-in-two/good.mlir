func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>, %z: tensor<f32>) -> tensor<f32> {
  %a0 = tensor.extract_slice %a[0] [2] [2] : tensor<4xf32> to tensor<2xf32>
  %b0 = tensor.extract_slice %b[0] [2] [2] : tensor<4xf32> to tensor<2xf32>
  %a1 = tensor.extract_slice %a[1] [2] [2] : tensor<4xf32> to tensor<2xf32>
  %b1 = tensor.extract_slice %b[1] [2] [2] : tensor<4xf32> to tensor<2xf32>
  %p = linalg.dot ins(%a1, %b1 : tensor<2xf32>, tensor<2xf32>) outs(%z : tensor<f32>) -> tensor<f32>
  %r = linalg.dot ins(%a0, %b0 : tensor<2xf32>, tensor<2xf32>) outs(%p : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
