func.func @f(%p: vector<[4]xi32>, %w: vector<[8]xi32>) -> (vector<[4]xi32>) {
  %i = vector.scalable.insert %p, %w[0] : vector<[4]xi32> into vector<[8]xi32>
  %r = vector.scalable.extract %i[4] : vector<[4]xi32> from vector<[8]xi32>
  return %r : vector<[4]xi32>
}
