declare void @g(ptr)
define void @f(ptr %s) {
  call void @g(ptr %s)
  ret void
}
