func.func @f(%a: memref<?xi32>, %grid: memref<31x37xi32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  affine.for %i = 1 to affine_map<()[n] -> (n + 1)>()[%n] {
    %v = affine.load %a[%i - 1] : memref<?xi32>
    affine.store %v, %grid[(%i - 1) mod 31, (%i - 1) mod 37] : memref<31x37xi32>
  }
  return
}
