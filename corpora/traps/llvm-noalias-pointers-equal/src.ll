define i1 @f(ptr noalias %p, ptr noalias %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %c = icmp eq ptr %p, %q
  ret i1 %c
}
