func.func @f(%a: vector<2xf64>, %b: vector<2xf64>, %z: vector<2x2xf64>) -> vector<2x2xf64> {
  %p = vector.outerproduct %a, %b : vector<2xf64>, vector<2xf64>
  %r = arith.addf %z, %p : vector<2x2xf64>
  return %r : vector<2x2xf64>
}
