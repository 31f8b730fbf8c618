func.func @f(%v: vector<4xf32>, %z: f32) -> (f32) {
  %r = vector.multi_reduction <add>, %v, %z [0] : vector<4xf32> to f32
  return %r : f32
}
