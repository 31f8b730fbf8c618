func.func @f(%v: vector<4xi32>) {
  %w = vector.shape_cast %v : vector<4xi32> to vector<2x2xi32>
  vector.print %w : vector<2x2xi32>
  return
}
