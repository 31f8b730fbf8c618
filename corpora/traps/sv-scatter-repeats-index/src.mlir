func.func @f(%m: memref<?xi32>, %a: vector<[4]xi32>, %k: vector<[4]xi1>) {
  %c0 = arith.constant 0 : index
  %s = llvm.intr.stepvector : vector<[4]xi32>
  vector.scatter %m[%c0][%s], %k, %a : memref<?xi32>, vector<[4]xi32>, vector<[4]xi1>, vector<[4]xi32>
  return
}
