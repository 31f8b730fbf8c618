// refuted: math-expand-ops (value): result 0[0] is 40, not 41
// XFAIL: *
// Natively, result 0[0] is 41 before, and 40 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(math-expand-ops)'
func.func @f(%arg0: tensor<3xi48>) -> tensor<3xi48> {
  %0 = math.ctlz %arg0 : tensor<3xi48>
  return %0 : tensor<3xi48>
}
