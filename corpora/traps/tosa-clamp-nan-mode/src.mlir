func.func @f(%a: tensor<1xf32>) -> (tensor<1xf32>) {
  %r = tosa.clamp %a {min_val = 1.0 : f32, max_val = 6.0 : f32, nan_mode = IGNORE} : (tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}
