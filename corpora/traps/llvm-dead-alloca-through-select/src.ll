define i32 @f(i1 %c, ptr %q) {
  %a = alloca [4 x i32]
  call void @llvm.lifetime.start.p0(ptr %a)
  %p = select i1 %c, ptr %a, ptr %q
  
  store i32 1, ptr %p
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i32 0
}
