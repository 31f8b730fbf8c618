func.func @f(%v: vector<2x2xf32>, %z: f32) -> (f32) {
  %a = vector.extract %v[0] : vector<2xf32> from vector<2x2xf32>
  %b = vector.extract %v[1] : vector<2xf32> from vector<2x2xf32>
  %s = vector.multi_reduction <add>, %a, %z [0] : vector<2xf32> to f32
  %r = vector.multi_reduction <add>, %b, %s [0] : vector<2xf32> to f32
  return %r : f32
}
