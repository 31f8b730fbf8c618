// XFAIL: *
// RUN: mlir-opt %s --canonicalize
func.func @k_castbf() -> tensor<2xf32> {
  %a0 = "tosa.const"() <{values = dense<true> : tensor<2xi1>}> : () -> tensor<2xi1>
  %r = "tosa.cast"(%a0) {} : (tensor<2xi1>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
