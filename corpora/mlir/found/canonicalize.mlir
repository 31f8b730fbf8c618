// refuted: canonicalize (value): result 0 is 128, not -128
// XFAIL: *
// Natively, result 0 is -128 before, and 128 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(canonicalize,cse)'
func.func @f(%arg0: memref<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg0, %c0 : memref<?xf32>
  %0 = arith.index_cast %dim : index to i8
  %1 = arith.index_cast %0 : i8 to index
  return %1 : index
}
