func.func @f(%v: vector<4xf32>) -> f32 {
  %zero = arith.constant dense<0.0> : vector<4xf32>
  %ok = arith.cmpf ord, %v, %v : vector<4xf32>
  %w = arith.select %ok, %v, %zero : vector<4xi1>, vector<4xf32>
  %r = vector.reduction <maxnumf>, %w : vector<4xf32> into f32
  return %r : f32
}
