func.func @f(%x: vector<2xf16>) -> vector<1xi32> {
  %r = vector.bitcast %x : vector<2xf16> to vector<1xi32>
  return %r : vector<1xi32>
}
