func.func @f(%out: memref<?xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %out, %c0 : memref<?xi32>
  %t = memref.alloca() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%t : memref<4xi32>)
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %v = memref.load %t[%c0] : memref<4xi32>
    memref.store %v, %out[%i] : memref<?xi32>
  }
  return
}
