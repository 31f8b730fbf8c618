// XFAIL: *
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg))'
func.func @mp(%a0: tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32> {
  %r = "tosa.max_pool2d"(%a0) {pad = array<i64: 1,0,0,1>, stride = array<i64: 1,1>, kernel = array<i64: 2,2>} : (tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  return %r : tensor<1x2x2x1xf32>
}
