func.func @f() -> (vector<[4]xi32>) {
  %s = vector.step : vector<[4]xindex>
  %r = arith.index_cast %s : vector<[4]xindex> to vector<[4]xi32>
  return %r : vector<[4]xi32>
}
