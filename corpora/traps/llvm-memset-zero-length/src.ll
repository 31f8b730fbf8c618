define void @f(ptr %p) {
  ret void
}
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
