module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  func.func @f(%x: i64) -> i64 {
    %i = arith.trunci %x : i64 to i32
    %r = arith.extsi %i : i32 to i64
    return %r : i64
  }
}
