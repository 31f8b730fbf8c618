declare void @free(ptr)
define void @g(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @f(ptr %p) {
  store i8 0, ptr %p
  call void @g(ptr %p)
  ret void
}
