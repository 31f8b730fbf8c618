func.func private @read() -> i32
func.func @f() -> i32 {
  %r = "func.call"() <{callee = @read}> : () -> i32
  return %r : i32
}
