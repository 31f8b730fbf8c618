define i8 @f(ptr dereferenceable(1) %p, i1 noundef %n) memory(none) {
  %c = icmp eq i1 %n, 0
  %v = load i8, ptr %p
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}
