func.func private @read() -> i32
func.func @f() -> i32 {
  %r = "func.call"() <{callee = @read, res_attrs = [{llvm.range = #llvm.constant_range<i32, 0, 2>}]}> : () -> i32
  return %r : i32
}
