define void @g() unnamed_addr {
  ret void
}
define void @h() unnamed_addr {
  ret void
}
define i1 @f() {
  %c = icmp eq ptr @g, @h
  ret i1 %c
}
