// refuted: affine-loop-unroll (value): %arg0[4] is 0, not 14
// XFAIL: *
// Natively, %arg0[4] is 14 before, and 0 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-unroll{unroll-factor=4}))'
func.func @f(%arg0: memref<24xi32>, %arg1: index) {
  affine.for %arg2 = %arg1 to 5 step 2 {
    %c0_i32 = arith.constant 0 : i32
    affine.store %c0_i32, %arg0[%arg2 + 1] : memref<24xi32>
  }
  return
}
