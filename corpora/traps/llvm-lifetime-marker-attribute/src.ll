define i8 @f(i8 %x) {
  ret i8 %x
}
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
