define void @f(ptr %p, ptr %q, i64 noundef %n) {
e:
  br label %l
l:
  %i = phi i64 [0, %e], [%j, %l]
  store i64 %i, ptr %p
  %j = add  i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %l, label %x
x:
  ret void
}
