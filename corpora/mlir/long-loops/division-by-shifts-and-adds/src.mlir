func.func @f(%a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c127 = arith.constant 127 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %row = arith.divui %i, %c127 : index
    %bias = memref.load %b[%row] : memref<?xi32>
    %v = memref.load %a[%i] : memref<?xi32>
    %sum = arith.addi %v, %bias : i32
    memref.store %sum, %a[%i] : memref<?xi32>
  }
  return
}
