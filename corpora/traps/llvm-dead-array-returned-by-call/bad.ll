declare ptr @id(ptr)
define void @f() {
  %a = alloca [4 x i32]
  call void @llvm.lifetime.start.p0(ptr %a)
  %p = call ptr @id(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  store i32 1, ptr %p
  ret void
}
