func.func @f(%a: vector<2x2xf32>, %b: vector<2x2xf32>, %z: vector<2x2xf32>) -> vector<2x2xf32> {
  %a0 = vector.extract %a[0] : vector<2xf32> from vector<2x2xf32>
  %b0 = vector.extract %b[0] : vector<2xf32> from vector<2x2xf32>
  %a1 = vector.extract %a[1] : vector<2xf32> from vector<2x2xf32>
  %b1 = vector.extract %b[1] : vector<2xf32> from vector<2x2xf32>
  %p = vector.outerproduct %a0, %b0, %z : vector<2xf32>, vector<2xf32>
  %r = vector.outerproduct %a1, %b1, %p : vector<2xf32>, vector<2xf32>
  return %r : vector<2x2xf32>
}
