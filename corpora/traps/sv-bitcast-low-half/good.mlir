func.func @f(%a: vector<[4]xi32>) -> (vector<[4]xi16>) {
  %e = arith.trunci %a : vector<[4]xi32> to vector<[4]xi16>
  return %e : vector<[4]xi16>
}
