func.func @f(%a: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  %delay = arith.divui %n, %c3 : index
  %saved = memref.alloc(%n) : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %v = memref.load %a[%i] : memref<?xi32>
    memref.store %v, %saved[%i] : memref<?xi32>
    %late = arith.cmpi uge, %i, %delay : index
    scf.if %late {
      %from = arith.subi %i, %delay : index
      %old = memref.load %saved[%from] : memref<?xi32>
      %sum = arith.addi %v, %old : i32
      memref.store %sum, %a[%i] : memref<?xi32>
    }
  }
  memref.dealloc %saved : memref<?xi32>
  return
}
