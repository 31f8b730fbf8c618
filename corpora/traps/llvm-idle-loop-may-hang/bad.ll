define i8 @f(i8 noundef %n) {
e:
  br label %l
l:
  %i = phi i8 [0, %e], [%j, %l]
  %j = add i8 %i, 2
  %c = icmp eq i8 %j, %n
  br i1 %c, label %x, label %l
x:
  ret i8 0
}
