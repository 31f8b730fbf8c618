// refuted: affine-super-vectorize (value): %arg0[7] is 0, not 246
// XFAIL: *
// Natively, %arg0[7] is 246 before, and 0 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-super-vectorize{virtual-vector-size=4}))'
func.func @f(%arg0: memref<24xi32>) {
  affine.for %arg1 = 2 to 5 step 3 {
    %c0_i32 = arith.constant 0 : i32
    affine.store %c0_i32, %arg0[%arg1 * 2] : memref<24xi32>
  }
  return
}
