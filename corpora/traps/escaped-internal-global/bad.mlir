llvm.mlir.global internal @g(0 : i32) : i32
llvm.func @addr() -> !llvm.ptr {
  %g = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return %g : !llvm.ptr
}
llvm.func @f(%q: !llvm.ptr, %x: i32, %y: i32) -> i32 {
  %p = llvm.mlir.addressof @g : !llvm.ptr
  llvm.store %x, %p : i32, !llvm.ptr
  llvm.store %y, %q : i32, !llvm.ptr
  %v = llvm.load %p : !llvm.ptr -> i32
  llvm.return %x : i32
}
