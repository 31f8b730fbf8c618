func.func @f(%a: vector<[4]xi32>, %b: vector<[4]xi32>) -> (vector<[4]xi32>) {
  %m = vector.constant_mask [4] : vector<[4]xi1>
  %r = arith.select %m, %a, %b : vector<[4]xi1>, vector<[4]xi32>
  return %r : vector<[4]xi32>
}
