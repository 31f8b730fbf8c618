func.func @f(%x: i32) -> i32 {
  cf.br ^head
  ^head:
  cf.switch %x : i32, [default: ^done, 77777: ^done]
  ^done:
  return %x : i32
}
