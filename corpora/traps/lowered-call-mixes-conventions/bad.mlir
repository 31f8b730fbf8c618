llvm.func @use(!llvm.ptr) attributes {sym_visibility = "private"}
llvm.func @f(%p: !llvm.ptr, %q: !llvm.ptr, %o: i64, %n: i64, %s: i64) {
  llvm.call @use(%q) : (!llvm.ptr) -> ()
  llvm.return
}
