llvm.func @f(%p: !llvm.ptr) -> i32 {
  %k = llvm.mlir.constant(4611686018427387904 : i64) : i64
  %x = llvm.load %p : !llvm.ptr -> i32
  %w = llvm.zext %x : i32 to i64
  %i = llvm.mul %w, %k : i64
  %q = llvm.getelementptr inbounds %p[%i] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i32>
  %v = llvm.load %q : !llvm.ptr -> i32
  llvm.return %v : i32
}
