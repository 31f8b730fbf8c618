// refuted: canonicalize (bounds): load of %arg1[8] outside [0, 7]
// XFAIL: *
// Natively, .
// RUN: mlir-opt %s --pass-pipeline='builtin.module(canonicalize)'
func.func @f(%arg0: i16, %arg1: memref<8xi16>) -> i16 {
  %c1 = arith.constant 1 : index
  %0 = vector.transfer_read %arg1[%c1], %arg0 : memref<8xi16>, vector<[2]xi16>
  %1 = vector.interleave %0, %0 : vector<[2]xi16> -> vector<[4]xi16>
  %res1, %res2 = vector.deinterleave %1 : vector<[4]xi16> -> vector<[2]xi16>
  %2 = vector.reduction <maxui>, %res1 : vector<[2]xi16> into i16
  return %2 : i16
}
