define i8 @f(i1 %c) {
  br i1 %c, label %a, label %a
a:
  ret i8 0
}
