func.func @f(%a: memref<2x2xi8> {llvm.noalias}, %c: memref<2x2xi32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %x = gpu.subgroup_mma_load_matrix %a[%c0, %c0] {leadDimension = 2 : index} : memref<2x2xi8> -> !gpu.mma_matrix<2x2xui8, "AOp">
  %y = gpu.subgroup_mma_load_matrix %a[%c0, %c0] {leadDimension = 2 : index} : memref<2x2xi8> -> !gpu.mma_matrix<2x2xui8, "BOp">
  %z = gpu.subgroup_mma_load_matrix %c[%c0, %c0] {leadDimension = 2 : index} : memref<2x2xi32> -> !gpu.mma_matrix<2x2xi32, "COp">
  %r = gpu.subgroup_mma_compute %x, %y, %z : !gpu.mma_matrix<2x2xui8, "AOp">, !gpu.mma_matrix<2x2xui8, "BOp"> -> !gpu.mma_matrix<2x2xi32, "COp">
  gpu.subgroup_mma_store_matrix %r, %c[%c0, %c0] {leadDimension = 2 : index} : !gpu.mma_matrix<2x2xi32, "COp">, memref<2x2xi32>
  return
}
