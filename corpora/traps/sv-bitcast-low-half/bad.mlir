func.func @f(%a: vector<[4]xi32>) -> (vector<[4]xi16>) {
  %b = vector.bitcast %a : vector<[4]xi32> to vector<[8]xi16>
  %e, %o = vector.deinterleave %b : vector<[8]xi16> -> vector<[4]xi16>
  return %o : vector<[4]xi16>
}
