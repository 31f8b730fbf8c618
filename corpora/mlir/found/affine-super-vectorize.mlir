// refuted: affine-super-vectorize (value): %arg0[0, 8] is 0, not 67
// XFAIL: *
// Natively, %arg0[0, 8] is 67 before, and 0 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-super-vectorize{virtual-vector-size=4}))'
func.func @f(%arg0: memref<12x12xi32>) {
  %c1 = arith.constant 1 : index
  %c1_0 = arith.constant 1 : index
  affine.for %arg1 = affine_map<(d0) -> (d0)>(%c1) to 8 {
    %c0_i32 = arith.constant 0 : i32
    affine.store %c0_i32, %arg0[%c1_0 floordiv 2, %arg1] : memref<12x12xi32>
  }
  return
}
