llvm.func @f(%p: !llvm.ptr {llvm.readonly}) -> i32 {
  %v = llvm.load %p : !llvm.ptr -> i32
  llvm.return %v : i32
}
