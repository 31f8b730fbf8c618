llvm.func @f(%a: !llvm.ptr, %p: !llvm.ptr, %o: i64) {
  %t = llvm.mlir.constant(2 : i8) : i8
  llvm.store %t, %p : i8, !llvm.ptr
  llvm.return
}
