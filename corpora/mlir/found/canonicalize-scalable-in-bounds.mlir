// refuted: canonicalize (bounds): a scalable write is marked in bounds by its least number of lanes
// XFAIL: *
// Natively, with a vscale of 2, %memory[3] is 0 before, and 1 after.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(canonicalize)'
func.func @f(%memory: memref<8xi16>) {
  %c0 = arith.constant 0 : index
  %ones = arith.constant dense<1> : vector<[2]xi16>
  %view = memref.subview %memory[0] [3] [1] : memref<8xi16> to memref<3xi16, strided<[1]>>
  vector.transfer_write %ones, %view[%c0] : vector<[2]xi16>, memref<3xi16, strided<[1]>>
  return
}
