func.func @f(%a: memref<?xi32>, %ix: memref<?xindex>, %o: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %v = memref.load %a[%i] : memref<?xi32>
    memref.store %v, %a[%i] : memref<?xi32>
    %j = memref.load %ix[%i] : memref<?xindex>
    %x = memref.load %a[%j] : memref<?xi32>
    memref.store %x, %o[%i] : memref<?xi32>
  }
  return
}
