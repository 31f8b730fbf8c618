module @inner {
  func.func nested @twice(%a: i32) -> i32 {
    %r = arith.addi %a, %a : i32
    return %r : i32
  }
  func.func @f() -> i32 {
    %c = arith.constant 3 : i32
    %r = call @twice(%c) : (i32) -> i32
    return %r : i32
  }
}
