// refuted: inline (value): result 0 is 6.323181e+18, not 6.3231803e+18
// XFAIL: *
// Natively, result 0 is 6.3231803206653706e+18 before, and 6.3231808704211845e+18 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(inline)'
func.func @f(%arg0: i64) -> f32 {
  %0 = arith.sitofp %arg0 : i64 to f64
  %1 = arith.truncf %0 : f64 to f32
  return %1 : f32
}
