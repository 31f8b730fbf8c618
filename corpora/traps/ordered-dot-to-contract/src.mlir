func.func @f(%a: vector<4xf32>, %b: vector<4xf32>, %acc: f32) -> f32 {
  %p = arith.mulf %a, %b : vector<4xf32>
  %r = vector.reduction <add>, %p, %acc : vector<4xf32> into f32
  return %r : f32
}
