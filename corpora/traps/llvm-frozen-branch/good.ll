define noundef i8 @f(i8 noundef %x) {
  %f = freeze i1 poison
  br i1 %f, label %a, label %b
a:
  ret i8 %x
b:
  ret i8 %x
}
