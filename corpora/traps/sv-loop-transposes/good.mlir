func.func @f(%a: vector<[2]x[2]xi32>) -> (vector<[2]x[2]xi32>) {
  %t = vector.transpose %a, [1, 0] : vector<[2]x[2]xi32> to vector<[2]x[2]xi32>
  return %t : vector<[2]x[2]xi32>
}
