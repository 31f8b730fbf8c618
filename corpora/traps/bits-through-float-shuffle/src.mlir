func.func @f(%v: vector<4xi32>) -> vector<4xi32> {
  %x = vector.bitcast %v : vector<4xi32> to vector<4xf32>
  %y = vector.shuffle %x, %x [3, 2, 1, 0] : vector<4xf32>, vector<4xf32>
  %r = vector.bitcast %y : vector<4xf32> to vector<4xi32>
  return %r : vector<4xi32>
}
