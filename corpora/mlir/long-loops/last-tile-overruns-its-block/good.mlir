func.func @f(%a: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  affine.for %block = 0 to %n step 3000 {
    affine.for %tile = affine_map<(b) -> (b)>(%block) to min affine_map<(b)[n] -> (b + 3000, n)>(%block)[%n] step 48 {
      affine.for %i = affine_map<(t) -> (t)>(%tile) to min affine_map<(t, b)[n] -> (t + 48, b + 3000, n)>(%tile, %block)[%n] {
        %v = affine.load %a[%i] : memref<?xi32>
        %twice = arith.addi %v, %v : i32
        affine.store %twice, %a[%i] : memref<?xi32>
      }
    }
  }
  return
}
