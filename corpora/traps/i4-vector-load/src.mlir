func.func @f(%m: memref<2xi4>) -> vector<2xi4> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.load %m[%c0] : memref<2xi4>
  %b = memref.load %m[%c1] : memref<2xi4>
  %r = vector.from_elements %a, %b : vector<2xi4>
  return %r : vector<2xi4>
}
