declare void @g(ptr)
define void @f(ptr %p, i64 %n) {
entry:
  %z = icmp sgt i64 %n, 0
  br i1 %z, label %pre, label %x
pre:
  br label %l
l:
  %i = phi i64 [0, %pre], [%j, %l]
  %q = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 0, ptr %q
  call void @g(ptr %q) nofree
  %j = add nuw nsw i64 %i, 1
  %c = icmp slt i64 %j, %n
  br i1 %c, label %l, label %x
x:
  ret void
}
