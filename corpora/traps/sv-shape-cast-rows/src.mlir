func.func @f(%w: vector<[8]xi32>) -> (vector<[4]xi32>) {
  %s = vector.shape_cast %w : vector<[8]xi32> to vector<2x[4]xi32>
  %r = vector.extract %s[1] : vector<[4]xi32> from vector<2x[4]xi32>
  return %r : vector<[4]xi32>
}
