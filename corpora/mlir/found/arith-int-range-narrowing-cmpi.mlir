// refuted: arith-int-range-narrowing (value): result 0 is 0, not 1
// XFAIL: *
// Natively, result 0 is 1 before, and 0 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(arith-int-range-narrowing{int-bitwidths-supported=8,16,32})'
func.func @f() -> i1 {
  %c-128_i16 = arith.constant -128 : i16
  %c16_i16 = arith.constant 16 : i16
  %c5_i16 = arith.constant 5 : i16
  %0 = arith.subi %c5_i16, %c-128_i16 : i16
  %1 = arith.cmpi sge, %0, %c16_i16 : i16
  return %1 : i1
}
