module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} {
  func.func @f() -> index {
    %r = index.constant 64
    return %r : index
  }
}
