func.func @f(%a: vector<4xf32>, %b: vector<4xf32>, %acc: f32) -> f32 {
  %r = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %a, %b, %acc : vector<4xf32>, vector<4xf32> into f32
  return %r : f32
}
