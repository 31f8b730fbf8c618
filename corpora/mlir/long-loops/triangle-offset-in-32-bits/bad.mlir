func.func @f(%a: memref<?xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c1_i32 = arith.constant 1 : i32
  %c2_i32 = arith.constant 2 : i32
  %n = memref.dim %a, %c0 : memref<?xi64>
  scf.for %i = %c0 to %n step %c1 {
    %row = arith.index_cast %i : index to i32
    %next = arith.addi %row, %c1_i32 : i32
    %product = arith.muli %row, %next : i32
    %half = arith.divsi %product, %c2_i32 : i32
    %start = arith.extsi %half : i32 to i64
    memref.store %start, %a[%i] : memref<?xi64>
  }
  return
}
