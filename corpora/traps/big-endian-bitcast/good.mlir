module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">} {
  func.func @f(%a: i32) -> i16 {
    %c16_i32 = arith.constant 16 : i32
    %s = arith.shrui %a, %c16_i32 : i32
    %r = arith.trunci %s : i32 to i16
    return %r : i16
  }
}
