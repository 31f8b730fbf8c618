// refuted: affine-loop-invariant-code-motion (value): %arg0[4, 1] is 0, not 51
// XFAIL: *
// Natively, %arg0[4, 1] is 51 before, and 0 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-invariant-code-motion))'
func.func @f(%arg0: memref<12x12xi32>, %arg1: i32, %arg2: index) {
  %0 = affine.for %arg3 = 1 to %arg2 step 3 iter_args(%arg4 = %arg1) -> (i32) {
    %c1 = arith.constant 1 : index
    %c0_i32 = arith.constant 0 : i32
    affine.store %c0_i32, %arg0[%c1 + 3, %c1] : memref<12x12xi32>
    affine.yield %arg4 : i32
  }
  return
}
