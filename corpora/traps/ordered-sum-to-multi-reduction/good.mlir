func.func @f(%v: vector<2x2xf32>, %acc: f32) -> f32 {
  %e:4 = vector.to_elements %v : vector<2x2xf32>
  %p = arith.addf %acc, %e#0 : f32
  %q = arith.addf %p, %e#1 : f32
  %s = arith.addf %q, %e#2 : f32
  %r = arith.addf %s, %e#3 : f32
  return %r : f32
}
