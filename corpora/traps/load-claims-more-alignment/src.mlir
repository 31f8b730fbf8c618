llvm.func @f(%p: !llvm.ptr, %i: i64) -> i32 {
  %b = llvm.load %p : !llvm.ptr -> i8
  %q = llvm.getelementptr %p[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %v = llvm.load %q {alignment = 1 : i64} : !llvm.ptr -> i32
  llvm.return %v : i32
}
