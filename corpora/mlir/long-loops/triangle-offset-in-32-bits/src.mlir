func.func @f(%a: memref<?xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %n = memref.dim %a, %c0 : memref<?xi64>
  scf.for %i = %c0 to %n step %c1 {
    %row = arith.index_cast %i : index to i64
    %next = arith.addi %row, %c1_i64 : i64
    %product = arith.muli %row, %next : i64
    %start = arith.divsi %product, %c2_i64 : i64
    memref.store %start, %a[%i] : memref<?xi64>
  }
  return
}
