// refuted: affine-loop-fusion (value): %arg1[7] is 197, not 0
// XFAIL: *
// Natively, %arg1[7] is 0 before, and 197 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-fusion{maximal}))'
func.func @f(%arg0: memref<24xi32>, %arg1: memref<24xi32>) {
  affine.for %arg2 = 1 to 8 {
    %0 = affine.load %arg0[5] : memref<24xi32>
    affine.store %0, %arg1[%arg2 * 2 + 1] : memref<24xi32>
  }
  affine.for %arg2 = 0 to 4 {
    %0 = affine.load %arg1[0] : memref<24xi32>
    %c0_i32 = arith.constant 0 : i32
    affine.store %c0_i32, %arg1[-%arg2 + 8] : memref<24xi32>
  }
  return
}
