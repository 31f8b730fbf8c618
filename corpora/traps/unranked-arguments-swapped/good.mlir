llvm.func @use(i64, !llvm.ptr, i64, !llvm.ptr) attributes {sym_visibility = "private"}
llvm.func @f(%ra: i64, %a: !llvm.ptr, %rb: i64, %b: !llvm.ptr) {
  llvm.call @use(%ra, %a, %rb, %b) : (i64, !llvm.ptr, i64, !llvm.ptr) -> ()
  llvm.return
}
