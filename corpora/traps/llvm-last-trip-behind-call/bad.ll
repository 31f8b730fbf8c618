declare void @g(ptr)
define void @f(ptr %p, i64 %n) {
entry:
  %z = icmp sgt i64 %n, 0
  br i1 %z, label %pre, label %x
pre:
  %m = add i64 %n, -1
  %e = getelementptr inbounds i8, ptr %p, i64 %m
  %u = icmp eq ptr %e, null
  %k = ptrtoint ptr %e to i64
  %w = load i8, ptr %e
  br label %k2
k2:
  %i = phi i64 [0, %pre], [%j, %k2]
  %q = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 0, ptr %q
  call void @g(ptr %q) nofree
  %j = add nuw nsw i64 %i, 1
  %c = icmp slt i64 %j, %n
  br i1 %c, label %k2, label %x
x:
  ret void
}
