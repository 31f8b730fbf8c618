func.func @f(%x: i8) -> (i8 {llvm.zeroext}) {
  return %x : i8
}
