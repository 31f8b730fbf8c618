// XFAIL: *
// RUN: mlir-opt %s --canonicalize
func.func @k_castfb() -> tensor<2xi1> {
  %a0 = "tosa.const"() <{values = dense<0.5> : tensor<2xf32>}> : () -> tensor<2xf32>
  %r = "tosa.cast"(%a0) {} : (tensor<2xf32>) -> tensor<2xi1>
  return %r : tensor<2xi1>
}
