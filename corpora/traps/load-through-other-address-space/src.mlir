llvm.func @f(%p: !llvm.ptr) -> i32 {
  %v = llvm.load %p : !llvm.ptr -> i32
  %q = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<3>
  %w = llvm.load %p : !llvm.ptr -> i32
  llvm.return %w : i32
}
