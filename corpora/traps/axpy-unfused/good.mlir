func.func @f(%a: vector<4xf32>, %b: f32, %z: vector<4xf32>) -> vector<4xf32> {
  %s = vector.broadcast %b : f32 to vector<4xf32>
  %r = math.fma %a, %s, %z : vector<4xf32>
  return %r : vector<4xf32>
}
