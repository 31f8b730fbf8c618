llvm.func @g(i8)
llvm.func @f(%x: i8) {
  llvm.call @g(%x) : (i8 {llvm.signext}) -> ()
  llvm.return
}
