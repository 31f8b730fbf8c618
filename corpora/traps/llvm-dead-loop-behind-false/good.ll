define i8 @f(i8 %x) {
e:
  br i1 false, label %l, label %r
l:
  %i = phi i8 [0, %e], [%j, %l]
  %j = add i8 %i, 1
  br i1 true, label %l, label %r
r:
  ret i8 %x
}
