func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>, %z: tensor<f32>) -> tensor<f32> {
  %r = linalg.dot ins(%a, %b : tensor<4xf32>, tensor<4xf32>) outs(%z : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
