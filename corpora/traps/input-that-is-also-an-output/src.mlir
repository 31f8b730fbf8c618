func.func @f(%p: memref<?xi32>, %o: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.constant 0 : i32
  %n = memref.dim %o, %c0 : memref<?xi32>
  %u = llvm.mlir.undef : i32
  scf.for %i = %c0 to %n step %c1 {
    memref.store %u, %o[%i] : memref<?xi32>
  }
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %o[%i] : memref<?xi32>
    %y = arith.andi %x, %z : i32
    memref.store %y, %p[%i] : memref<?xi32>
  }
  return
}
