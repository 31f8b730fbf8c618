func.func private @make() -> tensor<?xi32>
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = func.call @make() : () -> tensor<?xi32>
  %v = tensor.extract %t[%c1] : tensor<?xi32>
  return %v : i32
}
