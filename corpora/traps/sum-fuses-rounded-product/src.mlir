func.func @f(%a: vector<1xf32>, %b: vector<1xf32>, %y: f32, %z: f32) -> (f32, f32) {
  %c = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %a, %b, %y : vector<1xf32>, vector<1xf32> into f32
  %p = arith.mulf %a, %b : vector<1xf32>
  %r = vector.multi_reduction <add>, %p, %z [0] : vector<1xf32> to f32
  return %c, %r : f32, f32
}
