// refuted: canonicalize (value): result 0 is -1740312610345777649, not 15
// XFAIL: *
// Natively, result 0 is 15 before, and -1740312610345777649 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(canonicalize)'
func.func @f(%arg0: index) -> index {
  %0 = arith.index_castui %arg0 : index to i8
  %1 = arith.index_castui %0 : i8 to index
  return %1 : index
}
