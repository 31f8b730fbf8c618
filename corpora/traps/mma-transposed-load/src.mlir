func.func @f(%a: memref<4x4xf32> {llvm.noalias}, %b: memref<4x4xf32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %m = gpu.subgroup_mma_load_matrix %a[%c0, %c0] {leadDimension = 4 : index, transpose} : memref<4x4xf32> -> !gpu.mma_matrix<2x2xf32, "COp">
  gpu.subgroup_mma_store_matrix %m, %b[%c0, %c0] {leadDimension = 4 : index} : !gpu.mma_matrix<2x2xf32, "COp">, memref<4x4xf32>
  return
}
