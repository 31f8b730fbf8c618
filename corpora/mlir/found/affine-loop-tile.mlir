// refuted: affine-loop-tile (value): %arg0[1, 5] is 159, not 0
// XFAIL: *
// Natively, %arg0[1, 5] is 0 before, and 159 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-tile{tile-size=2}))'
func.func @f(%arg0: memref<12x12xi32>, %arg1: index) {
  affine.for %arg2 = %arg1 to 8 step 2 {
    affine.for %arg3 = 0 to 8 {
      %0 = affine.load %arg0[%arg3, %arg2] : memref<12x12xi32>
      affine.store %0, %arg0[-%arg2 + 8, %arg3 + 2] : memref<12x12xi32>
    }
  }
  return
}
