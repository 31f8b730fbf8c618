define i8 @f(ptr readnone dereferenceable(1) %p, i8 noundef %n) {
  %c = icmp eq i8 %n, 0
  %v = load i8, ptr %p
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}
