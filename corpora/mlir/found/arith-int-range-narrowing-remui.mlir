// refuted: arith-int-range-narrowing (value): result 0 is 2, not 0
// XFAIL: *
// Natively, result 0 is 0 before, and 2 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(arith-int-range-narrowing{int-bitwidths-supported=8,16,32})'
func.func @f() -> i16 {
  %c-128_i16 = arith.constant -128 : i16
  %c3_i16 = arith.constant 3 : i16
  %c4_i16 = arith.constant 4 : i16
  %0 = arith.addi %c3_i16, %c4_i16 : i16
  %1 = arith.remui %c-128_i16, %0 : i16
  return %1 : i16
}
