// refuted: scf-for-loop-peeling (value): %arg0[0, 2] is 0, not 69
// XFAIL: *
// Natively, %arg0[0, 2] is 69 before, and 0 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(lower-affine,scf-for-loop-peeling{peel-front}))'
func.func @f(%arg0: memref<12x12xi32>, %arg1: index) {
  affine.for %arg2 = 0 to %arg1 {
    %c1 = arith.constant 1 : index
    %c0_i32 = arith.constant 0 : i32
    affine.store %c0_i32, %arg0[%arg2, %c1 + 1] : memref<12x12xi32>
  }
  return
}
