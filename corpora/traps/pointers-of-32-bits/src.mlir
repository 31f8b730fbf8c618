module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<4xi64>>} {
llvm.func @f() -> i64 {
  %p = llvm.mlir.zero : !llvm.ptr
  %m = llvm.mlir.constant(-1 : i64) : i64
  %q = llvm.getelementptr %p[-1] : (!llvm.ptr) -> !llvm.ptr, i8
  %a = llvm.ptrtoint %q : !llvm.ptr to i64
  llvm.return %a : i64
}
}
