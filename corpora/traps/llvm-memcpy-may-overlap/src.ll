define void @f(ptr %p, ptr %q) {
  %v = load <2 x i8>, ptr %q, align 1
  store <2 x i8> %v, ptr %p, align 1
  ret void
}
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
