func.func @f(%a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %high = arith.shrui %i, %c7 : index
    %next = arith.addi %i, %c1 : index
    %padded = arith.addi %next, %high : index
    %row = arith.shrui %padded, %c7 : index
    %bias = memref.load %b[%row] : memref<?xi32>
    %v = memref.load %a[%i] : memref<?xi32>
    %sum = arith.addi %v, %bias : i32
    memref.store %sum, %a[%i] : memref<?xi32>
  }
  return
}
