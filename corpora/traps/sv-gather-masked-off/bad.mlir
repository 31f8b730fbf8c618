func.func @f(%m: memref<?xi32>, %k: vector<[4]xi1>, %p: vector<[4]xi32>) -> (vector<[4]xi32>) {
  %c0 = arith.constant 0 : index
  %i = llvm.intr.stepvector : vector<[4]xi32>
  %t = arith.constant dense<true> : vector<[4]xi1>
  %g = vector.gather %m[%c0][%i], %t, %p : memref<?xi32>, vector<[4]xi32>, vector<[4]xi1>, vector<[4]xi32> into vector<[4]xi32>
  %r = arith.select %k, %g, %p : vector<[4]xi1>, vector<[4]xi32>
  return %r : vector<[4]xi32>
}
