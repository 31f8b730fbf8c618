func.func @f(%p: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.constant 0 : i32
  %n = memref.dim %p, %c0 : memref<?xi32>
  %u = memref.alloc(%n) : memref<?xi32>
  %v = memref.alloc(%n) : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %u[%i] : memref<?xi32>
    %w = memref.load %v[%i] : memref<?xi32>
    %y = arith.subi %x, %w : i32
    memref.store %y, %p[%i] : memref<?xi32>
  }
  return
}
