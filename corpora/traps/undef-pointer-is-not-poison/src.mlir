llvm.func @f() -> i64 {
  %p = llvm.mlir.undef : !llvm.ptr
  %z = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %a = llvm.ptrtoint %p : !llvm.ptr to i64
  %r = llvm.and %a, %z : i64
  llvm.return %r : i64
}
