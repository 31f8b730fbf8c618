// refuted: affine-loop-coalescing (value): %arg0[0, 4] is 984, not 0
// XFAIL: *
// Natively, %arg0[0, 4] is 0 before, and 984 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-coalescing))'
func.func @f(%arg0: memref<12x12xi32>, %arg1: i32, %arg2: index) {
  affine.for %arg3 = 0 to %arg2 {
    %0 = affine.for %arg4 = 0 to 4 iter_args(%arg5 = %arg1) -> (i32) {
      %1 = affine.load %arg0[%arg4, %arg4 + 3] : memref<12x12xi32>
      %2 = arith.muli %1, %arg5 : i32
      affine.store %2, %arg0[%arg3, %arg4 + 1] : memref<12x12xi32>
      affine.yield %2 : i32
    }
  }
  return
}
