define void @f(ptr %p, <2 x i8> %v) {
  store <2 x i8> %v, ptr %p, align 1
  ret void
}
declare void @llvm.masked.store.v2i8.p0(<2 x i8>, ptr, <2 x i1>)
