func.func @f(%m: memref<300xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 300 : index
  scf.for %i = %c0 to %n step %c1 {
    %j = arith.addi %i, %i : index
    %v = arith.index_cast %j : index to i32
    memref.store %v, %m[%i] : memref<300xi32>
  }
  return
}
