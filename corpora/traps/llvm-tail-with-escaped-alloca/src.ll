declare void @g(ptr)
define void @f(ptr %s) {
  %a = alloca [4 x i8]
  store ptr %a, ptr %s
  call void @g(ptr %s)
  ret void
}
