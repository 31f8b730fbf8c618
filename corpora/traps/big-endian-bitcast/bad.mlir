module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">} {
  func.func @f(%a: i32) -> i16 {
    %r = arith.trunci %a : i32 to i16
    return %r : i16
  }
}
