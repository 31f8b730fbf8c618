declare void @h(i8 signext)
define void @f(i8 %x) {
  call void @h(i8 signext %x)
  ret void
}
