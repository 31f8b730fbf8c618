llvm.func @f(%p: !llvm.ptr {llvm.readonly}) -> i32 {
  %v = llvm.load %p : !llvm.ptr -> i32
  llvm.store %v, %p : i32, !llvm.ptr
  llvm.return %v : i32
}
