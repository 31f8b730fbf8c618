"foo.config"() <{value = 2 : i32}> : () -> ()
func.func @f(%x: i32) -> i32 {
  return %x : i32
}
