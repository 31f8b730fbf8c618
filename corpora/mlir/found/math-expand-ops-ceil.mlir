// refuted: math-expand-ops (value): result 0 is 0.0, not -0.0
// XFAIL: *
// Natively, result 0 is -0 before, and 0 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(math-expand-ops)'
func.func @f(%arg0: f64) -> f64 {
  %0 = math.ceil %arg0 : f64
  return %0 : f64
}
