func.func @f() -> (vector<[4]xi32>) {
  %s = llvm.intr.stepvector : vector<[4]xi32>
  %t = arith.trunci %s : vector<[4]xi32> to vector<[4]xi8>
  %r = arith.extui %t : vector<[4]xi8> to vector<[4]xi32>
  return %r : vector<[4]xi32>
}
