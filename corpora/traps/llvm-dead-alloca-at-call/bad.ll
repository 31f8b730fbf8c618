declare void @g(ptr)
define void @f() {
  %a = alloca [4 x i32]
  call void @g(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  ret void
}
