define i8 @f(ptr dereferenceable(1) %p, i1 noundef %n) memory(none) {
  %c = icmp eq i1 %n, 0
  br i1 %c, label %a, label %b
a:
  %v = load i8, ptr %p
  ret i8 %v
b:
  ret i8 0
}
