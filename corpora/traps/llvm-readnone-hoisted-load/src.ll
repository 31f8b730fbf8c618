define i8 @f(ptr readnone dereferenceable(1) %p, i8 noundef %n) {
  %c = icmp eq i8 %n, 0
  br i1 %c, label %a, label %b
a:
  %v = load i8, ptr %p
  ret i8 %v
b:
  ret i8 0
}
