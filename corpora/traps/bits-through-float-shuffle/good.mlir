func.func @f(%v: vector<4xi32>) -> vector<4xi32> {
  %r = vector.shuffle %v, %v [3, 2, 1, 0] : vector<4xi32>, vector<4xi32>
  return %r : vector<4xi32>
}
