llvm.func @use(!llvm.ptr, !llvm.ptr, i64, i64, i64, i64, i64) attributes {sym_visibility = "private"}
llvm.func @f(%p: !llvm.ptr, %q: !llvm.ptr, %o: i64, %n: i64, %m: i64, %s: i64, %t: i64) {
  llvm.call @use(%p, %q, %o, %n, %m, %s, %t) : (!llvm.ptr, !llvm.ptr, i64, i64, i64, i64, i64) -> ()
  llvm.return
}
