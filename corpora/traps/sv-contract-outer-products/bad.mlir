func.func @f(%a: vector<2x[2]xi32>, %b: vector<2x[2]xi32>, %c: vector<[2]x[2]xi32>) -> (vector<[2]x[2]xi32>) {
  %a0 = vector.extract %a[0] : vector<[2]xi32> from vector<2x[2]xi32>
  %a1 = vector.extract %a[1] : vector<[2]xi32> from vector<2x[2]xi32>
  %b0 = vector.extract %b[0] : vector<[2]xi32> from vector<2x[2]xi32>
  %b1 = vector.extract %b[1] : vector<[2]xi32> from vector<2x[2]xi32>
  %s = vector.outerproduct %a0, %b0, %c : vector<[2]xi32>, vector<[2]xi32>
  %r = vector.outerproduct %b1, %a1, %s : vector<[2]xi32>, vector<[2]xi32>
  return %r : vector<[2]x[2]xi32>
}
