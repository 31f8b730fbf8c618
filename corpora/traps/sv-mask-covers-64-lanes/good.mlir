func.func @f(%a: vector<[4]xi32>, %b: vector<[4]xi32>) -> (vector<[4]xi32>) {
  %v = vector.vscale
  %k = arith.constant 4 : index
  %n = arith.muli %v, %k : index
  %m = vector.create_mask %n : vector<[4]xi1>
  %r = arith.select %m, %a, %b : vector<[4]xi1>, vector<[4]xi32>
  return %r : vector<[4]xi32>
}
