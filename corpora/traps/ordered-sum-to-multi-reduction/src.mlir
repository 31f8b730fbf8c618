func.func @f(%v: vector<2x2xf32>, %acc: f32) -> f32 {
  %w = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
  %r = vector.reduction <add>, %w, %acc : vector<4xf32> into f32
  return %r : f32
}
