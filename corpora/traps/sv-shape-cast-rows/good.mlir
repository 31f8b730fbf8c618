func.func @f(%w: vector<[8]xi32>) -> (vector<[4]xi32>) {
  %r = llvm.intr.vector.extract %w[4] : vector<[4]xi32> from vector<[8]xi32>
  return %r : vector<[4]xi32>
}
