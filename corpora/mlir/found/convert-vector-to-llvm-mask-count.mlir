// refuted: convert-vector-to-llvm (value): result 0[3] is 2147483647, not 0
// XFAIL: *
// Natively, result 0[3] is 0 before, and 2147483647 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(convert-vector-to-llvm)'
func.func @f(%arg0: vector<4xi32>, %arg1: index) -> vector<4xi32> {
  %cst = arith.constant dense<2147483647> : vector<4xi32>
  %0 = vector.create_mask %arg1 : vector<4xi1>
  %1 = arith.select %0, %arg0, %cst : vector<4xi1>, vector<4xi32>
  return %1 : vector<4xi32>
}
