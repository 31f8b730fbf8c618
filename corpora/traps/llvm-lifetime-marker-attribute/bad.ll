define i8 @f(i8 %x) {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr dereferenceable(64) %a)
  ret i8 %x
}
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
