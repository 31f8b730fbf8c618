// refuted: canonicalize (value): result 0[0, 1, 0, 1] is 16777215, not 0
// XFAIL: *
// Natively, result 0[0, 1, 0, 1] is 0 before, and 16777215 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(canonicalize)'
func.func @f(%arg0: i64) -> tensor<2x2x2x2xi64> {
  %cst = arith.constant dense<16777215> : tensor<4x3xi64>
  %0 = tensor.empty() : tensor<2x2x2x2xi64>
  %pack = linalg.pack %cst padding_value(%arg0 : i64) inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %0 : tensor<4x3xi64> -> tensor<2x2x2x2xi64>
  return %pack : tensor<2x2x2x2xi64>
}
