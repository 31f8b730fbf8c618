define void @g(i64 %i) {
  %a = alloca [4 x i32]
  %p = getelementptr i32, ptr %a, i64 1
  store i32 1, ptr %p
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define i32 @f() {
  ret i32 1
}
