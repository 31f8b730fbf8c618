func.func private @g() -> i32 {
  %c = arith.constant 2 : i32
  return %c : i32
}
func.func @h() -> i32 {
  %c = call @g() : () -> i32
  %z = arith.constant 0 : i32
  return %z : i32
}
func.func @f() -> i32 {
  %c = "foo.call"() <{callee = @g}> : () -> i32
  return %c : i32
}
