declare void @h(i32)
define i32 @f(i32 %x) {
  %a = freeze i32 %x
  call void @h(i32 %a)
  ret i32 %a
}
