define void @f(i8 noundef %n) {
e:
  br label %l
l:
  %i = phi i8 [1, %e], [%j, %l]
  %j = add nuw i8 %i, 1
  %c = icmp ne i8 %j, %n
  br i1 %c, label %l, label %x
x:
  ret void
}
