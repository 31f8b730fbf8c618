func.func @f(%m: memref<4xi32>, %at: vector<4xi32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %e = vector.extract %at[%i] : i32 from vector<4xi32>
    %j = arith.index_cast %e : i32 to index
    memref.store %e, %m[%j] : memref<4xi32>
  }
  return
}
