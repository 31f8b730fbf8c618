// XFAIL: *
// RUN: mlir-opt %s --canonicalize
func.func @k_clampinfig(%a0: tensor<2xf32>) -> tensor<2xf32> {
  %r = "tosa.clamp"(%a0) {min_val = 0xFF800000 : f32, max_val = 0x7F800000 : f32, nan_mode = #tosa.nan_mode<IGNORE>} : (tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
