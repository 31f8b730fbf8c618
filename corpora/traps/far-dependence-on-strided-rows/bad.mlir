func.func @f(%arg0: memref<?x?xf32, strided<[?, 1], offset: ?>>) -> () {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s0_rows = memref.dim %arg0, %c0 : memref<?x?xf32, strided<[?, 1], offset: ?>>
  %s0_all = memref.dim %arg0, %c1 : memref<?x?xf32, strided<[?, 1], offset: ?>>
  %s0_columns = affine.apply affine_map<()[n] -> (n - 1)>()[%s0_all]
  affine.for %s0_tile = 1 to %s0_columns step 256 {
    affine.for %s0_i = 37 to %s0_rows {
      affine.for %s0_j = affine_map<(t) -> (t)>(%s0_tile) to min affine_map<(t)[n] -> (t + 256, n)>(%s0_tile)[%s0_columns] {
        %s0_x = affine.load %arg0[%s0_i - 37, %s0_j + 1] : memref<?x?xf32, strided<[?, 1], offset: ?>>
        %s0_y = affine.load %arg0[%s0_i, %s0_j] : memref<?x?xf32, strided<[?, 1], offset: ?>>
        %s0_z = arith.subf %s0_x, %s0_y : f32
        affine.store %s0_z, %arg0[%s0_i, %s0_j] : memref<?x?xf32, strided<[?, 1], offset: ?>>
      }
    }
  }
  return
}
