// XFAIL: *
// RUN: mlir-opt %s --convert-vector-to-llvm
func.func @f(%v: vector<2xf32>, %m: vector<2xi1>, %s: f32) -> f32 {
  %r = vector.mask %m { vector.reduction <maximumf>, %v, %s : vector<2xf32> into f32 } : vector<2xi1> -> f32
  return %r : f32
}
