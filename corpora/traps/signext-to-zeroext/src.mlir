func.func @f(%x: i8) -> (i8 {llvm.signext}) {
  return %x : i8
}
