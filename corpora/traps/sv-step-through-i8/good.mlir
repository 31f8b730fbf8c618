func.func @f() -> (vector<[4]xi32>) {
  %r = llvm.intr.stepvector : vector<[4]xi32>
  return %r : vector<[4]xi32>
}
