define internal void @g() {
  unreachable
}
define void @f() {
  call void @g()
  ret void
}
