func.func @f(%m: memref<2xi4>) -> vector<2xi4> {
  %b = affine.load %m[1] : memref<2xi4>
  %a = affine.load %m[0] : memref<2xi4>
  %r = vector.from_elements %a, %b : vector<2xi4>
  return %r : vector<2xi4>
}
