// XFAIL: *
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg))'
func.func @rmin(%a0: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %r = "tosa.reduce_min"(%a0) {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return %r : tensor<2x1xf32>
}
