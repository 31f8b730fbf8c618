func.func @f(%v: vector<4xf32>, %z: f32) -> (f32) {
  %e0 = vector.extract %v[0] : f32 from vector<4xf32>
  %e1 = vector.extract %v[1] : f32 from vector<4xf32>
  %e2 = vector.extract %v[2] : f32 from vector<4xf32>
  %e3 = vector.extract %v[3] : f32 from vector<4xf32>
  %p = arith.addf %e0, %e2 : f32
  %q = arith.addf %e1, %e3 : f32
  %s = arith.addf %p, %q : f32
  %r = arith.addf %s, %z : f32
  return %r : f32
}
