"board.core"() ({
  func.func @k(%x: i32) -> i32 {
    return %x : i32
  }
  "board.end"() : () -> ()
}) {sym_name = "core", lanes = 8} : () -> ()
func.func @f(%x: i32) -> i32 {
  return %x : i32
}
