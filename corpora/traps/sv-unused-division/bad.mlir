func.func @f(%a: vector<[4]xi32>, %b: vector<[4]xi32>) -> (vector<[4]xi32>) {
  %d = arith.divui %a, %b : vector<[4]xi32>
  return %a : vector<[4]xi32>
}
