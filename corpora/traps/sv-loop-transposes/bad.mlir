func.func @f(%a: vector<[2]x[2]xi32>) -> (vector<[2]x[2]xi32>) {
  return %a : vector<[2]x[2]xi32>
}
