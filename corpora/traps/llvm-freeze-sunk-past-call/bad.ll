declare void @h(i32)
define i32 @f(i32 %x) {
  %a = freeze i32 %x
  call void @h(i32 %a)
  %b = freeze i32 %x
  ret i32 %b
}
