func.func @f(%v: vector<2x2xf32>, %acc: f32) -> f32 {
  %r = vector.multi_reduction <add>, %v, %acc [0, 1] : vector<2x2xf32> to f32
  return %r : f32
}
