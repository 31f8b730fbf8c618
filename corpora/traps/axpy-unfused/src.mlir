func.func @f(%a: vector<4xf32>, %b: f32, %z: vector<4xf32>) -> vector<4xf32> {
  %s = vector.broadcast %b : f32 to vector<4xf32>
  %r = vector.outerproduct %a, %b, %z : vector<4xf32>, f32
  return %r : vector<4xf32>
}
