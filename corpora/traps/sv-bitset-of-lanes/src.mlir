func.func @f(%k: vector<[2]xi1>) -> (i1) {
  %r = vector.reduction <or>, %k : vector<[2]xi1> into i1
  return %r : i1
}
