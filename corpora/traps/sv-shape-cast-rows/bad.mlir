func.func @f(%w: vector<[8]xi32>) -> (vector<[4]xi32>) {
  %e, %r = vector.deinterleave %w : vector<[8]xi32> -> vector<[4]xi32>
  return %r : vector<[4]xi32>
}
