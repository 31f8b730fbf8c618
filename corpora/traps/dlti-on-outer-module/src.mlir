module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} {
  module @inner {
    func.func @f(%a: i64) -> i64 {
      return %a : i64
    }
  }
}
