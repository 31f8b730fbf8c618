func.func @f(%v: vector<2x2xf32>, %z: f32) -> (f32) {
  %r = vector.multi_reduction <add>, %v, %z [0, 1] : vector<2x2xf32> to f32
  return %r : f32
}
