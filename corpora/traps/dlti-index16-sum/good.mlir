module attributes {dlti.dl_spec = #dlti.dl_spec<index = 16 : i64>} {
  func.func @f(%a: i32, %b: i32) -> i32 {
    %r = arith.addi %b, %a : i32
    return %r : i32
  }
}
