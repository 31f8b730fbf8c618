define void @f(ptr %p, ptr %q, i64 noundef %n) {
e:
  br label %l
l:
  %i = phi i64 [0, %e], [%j, %l]
  %g = getelementptr inbounds i64, ptr %q, i64 %i
  %v = load i64, ptr %g
  %w = add i64 %v, 1
  %j = add  i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %l, label %x
x:
  store i64 %w, ptr %p
  ret void
}
