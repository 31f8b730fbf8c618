func.func @f(%a: memref<?xi32>, %grid: memref<31x37xi32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  affine.for %i = 0 to %n {
    %v = affine.load %a[symbol(%n) - 1 - %i] : memref<?xi32>
    affine.store %v, %grid[(symbol(%n) - 1 - %i) mod 31, (symbol(%n) - 1 - %i) mod 37] : memref<31x37xi32>
  }
  return
}
