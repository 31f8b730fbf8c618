func.func private @make() -> tensor<?xi32>
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = func.call @make() : () -> tensor<?xi32>
  %i = arith.addi %c0, %c1 : index
  %v = tensor.extract %t[%i] : tensor<?xi32>
  return %v : i32
}
