// refuted: scf-for-loop-peeling (value): result 0 is 1, not 0
// XFAIL: *
// Natively, result 0 is 0 before, and 1 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(scf-for-loop-peeling)'
func.func @f(%arg0: i8) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c20 = arith.constant 20 : index
  %0 = arith.index_cast %arg0 : i8 to index
  %1 = scf.for %arg1 = %c0 to %0 step %c20 iter_args(%arg2 = %c0) -> (index) {
    scf.yield %c1 : index
  }
  return %1 : index
}
