define void @f(ptr %p, <2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  store i8 %a, ptr %p
  ret void
}
declare void @llvm.masked.store.v2i8.p0(<2 x i8>, ptr, <2 x i1>)
