func.func @f(%k: vector<[2]xi1>) -> (i1) {
  %e = arith.extui %k : vector<[2]xi1> to vector<[2]xi64>
  %i = llvm.intr.stepvector : vector<[2]xi64>
  %b = arith.shli %e, %i : vector<[2]xi64>
  %s = vector.reduction <or>, %b : vector<[2]xi64> into i64
  %z = arith.constant 0 : i64
  %r = arith.cmpi ne, %s, %z : i64
  return %r : i1
}
