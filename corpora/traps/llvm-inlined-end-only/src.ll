define void @g(i64 %i) {
  %a = alloca [4 x i32]
  %p = getelementptr i32, ptr %a, i64 1
  store i32 1, ptr %p
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define i32 @f() {
entry:
  br label %l
l:
  %i = phi i64 [0, %entry], [%n, %l]
  call void @g(i64 %i)
  %n = add i64 %i, 1
  %c = icmp ult i64 %n, 2
  br i1 %c, label %l, label %x
x:
  ret i32 0
}
