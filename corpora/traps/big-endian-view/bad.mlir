module attributes {llvm.data_layout = "E-m:e-i64:64-n32:64"} {
  func.func @f(%a: i32) -> i8 {
    %r = arith.trunci %a : i32 to i8
    return %r : i8
  }
}
