declare void @h(i8 )
define void @f(i8 %x) {
  call void @h(i8  %x)
  ret void
}
