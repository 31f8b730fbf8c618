define void @f(ptr %p, <2 x i8> %v) {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr align 1 %p, <2 x i1> <i1 true, i1 false>)
  ret void
}
declare void @llvm.masked.store.v2i8.p0(<2 x i8>, ptr, <2 x i1>)
