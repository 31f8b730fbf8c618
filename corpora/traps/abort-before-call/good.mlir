llvm.func @abort()
llvm.func @log(i32) attributes {sym_visibility = "private"}
llvm.func @f(%c: i1, %x: i32) {
  llvm.call @log(%x) : (i32) -> ()
  llvm.cond_br %c, ^ok, ^fail
^ok:
  llvm.return
^fail:
  llvm.call @abort() : () -> ()
  llvm.unreachable
}
