declare void @free(ptr)
define void @g(ptr %p) nofree {
  call void @free(ptr %p)
  ret void
}
define void @f(ptr %p) {
  store i8 0, ptr %p
  call void @g(ptr %p)
  %v = load i8, ptr %p
  ret void
}
