func.func @f(%a: vector<2xf64>, %b: vector<2xf64>, %z: vector<2x2xf64>) -> vector<2x2xf64> {
  %r = vector.outerproduct %a, %b, %z {kind = #vector.kind<add>} : vector<2xf64>, vector<2xf64>
  return %r : vector<2x2xf64>
}
