llvm.func @puts(!llvm.ptr)
llvm.func internal @abort() {
  llvm.return
}
llvm.func @f(%p: !llvm.ptr) {
  llvm.call @puts(%p) : (!llvm.ptr) -> ()
  llvm.call @abort() : () -> ()
  llvm.return
}
