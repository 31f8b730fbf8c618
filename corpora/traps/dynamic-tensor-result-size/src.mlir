func.func private @make() -> tensor<?xi32>
func.func @f() -> index {
  %c0 = arith.constant 0 : index
  %c100 = arith.constant 100 : index
  %t = func.call @make() : () -> tensor<?xi32>
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  return %n : index
}
