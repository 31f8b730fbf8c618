// refuted: math-expand-ops (value): result 0 is nan, not -16807.0
// XFAIL: *
// Natively, result 0 is -16807 before, and -nan after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(math-expand-ops)'
func.func @f(%arg0: i4) -> f64 {
  %cst = arith.constant 5.000000e+00 : f64
  %0 = arith.sitofp %arg0 : i4 to f64
  %1 = math.powf %0, %cst : f64
  return %1 : f64
}
