func.func @f(%v: vector<4xf32>, %z: f32) -> (f32) {
  %o = arith.constant 0.0 : f32
  %s = vector.reduction <add>, %v, %o : vector<4xf32> into f32
  %r = arith.addf %s, %z : f32
  return %r : f32
}
