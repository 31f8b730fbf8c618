module @lib {
  func.func nested @g(%x: i32) -> i32 {
    %c0_i32 = arith.constant 0 : i32
    return %c0_i32 : i32
  }
  func.func @f() -> i32 {
    %c0_i32 = arith.constant 0 : i32
    %r = call @g(%c0_i32) : (i32) -> i32
    return %r : i32
  }
}
"host.call"() {callee = @lib::@g} : () -> ()
