// refuted: math-expand-ops (value): result 0[1] is 85.995, not 85.99500000000002
// XFAIL: *
// Natively, result 0[1] is 85.995000000000019 before, and 85.995000000000005 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(math-expand-ops)'
func.func @f(%arg0: vector<2xf64>, %arg1: vector<2xf64>) -> (vector<2xf64>) {
  %r = math.fma %arg0, %arg1, %arg0 : vector<2xf64>
  return %r : vector<2xf64>
}
