// XFAIL: *
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg))'
func.func @argmax(%a0: tensor<2x3xf32>) -> tensor<2xi32> {
  %r = "tosa.argmax"(%a0) {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
