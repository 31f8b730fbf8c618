define void @g() {
  ret void
}
define void @h() {
  ret void
}
define i1 @f() {
  %c = icmp eq ptr @g, @h
  ret i1 %c
}
