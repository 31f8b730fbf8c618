// refuted: arith-expand (value): result 0[1] is 0.0, not -0.0
// XFAIL: *
// Natively, result 0[1] is -0 before, and 0 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(arith-expand,expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-vector-to-llvm,finalize-memref-to-llvm)'
func.func @f(%arg0: vector<4xf64>) -> vector<4xf64> {
  %cst = arith.constant dense<0.000000e+00> : vector<4xf64>
  %0 = arith.minimumf %cst, %arg0 : vector<4xf64>
  return %0 : vector<4xf64>
}
