func.func @f(%a: vector<1xf32>, %b: vector<1xf32>, %y: f32, %z: f32) -> (f32, f32) {
  %c = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %a, %b, %y : vector<1xf32>, vector<1xf32> into f32
  %s = vector.extract %a[0] : f32 from vector<1xf32>
  %t = vector.extract %b[0] : f32 from vector<1xf32>
  %r = math.fma %s, %t, %z : f32
  return %c, %r : f32, f32
}
