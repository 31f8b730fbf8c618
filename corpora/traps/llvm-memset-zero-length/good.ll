define void @f(ptr %p) {
  call void @llvm.memset.p0.i64(ptr align 64 %p, i8 0, i64 0, i1 false)
  ret void
}
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
