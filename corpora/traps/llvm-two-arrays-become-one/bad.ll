declare void @h(ptr, ptr)
define void @f() {
  %a = alloca [8 x i8]
  %b = alloca [8 x i8]
  call void @h(ptr %a, ptr %a)
  ret void
}
