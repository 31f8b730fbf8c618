func.func @f(%m: memref<2xi4>) -> vector<2xi4> {
  %c0 = arith.constant 0 : index
  %r = vector.load %m[%c0] : memref<2xi4>, vector<2xi4>
  return %r : vector<2xi4>
}
