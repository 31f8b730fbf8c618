func.func @f(%x: i32 {llvm.range = #llvm.constant_range<i32, 0, 100>}) -> i32 {
  return %x : i32
}
