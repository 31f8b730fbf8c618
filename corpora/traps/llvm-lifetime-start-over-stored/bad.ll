declare void @g(ptr)
define void @f() {
  %a = alloca [4 x i32]
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @g(ptr %a)
  ret void
}
