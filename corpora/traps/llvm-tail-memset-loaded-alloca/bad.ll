define i8 @f(ptr %s) {
  %a = alloca [4 x i8]
  store ptr %a, ptr %s
  %p = load ptr, ptr %s
  tail call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 4, i1 false)
  %v = load i8, ptr %a
  ret i8 %v
}
