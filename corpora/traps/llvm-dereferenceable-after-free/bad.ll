declare void @g(ptr)
declare void @free(ptr)
define void @f(ptr %p) {
  store i32 0, ptr %p
  call void @free(ptr %p)
  call void @g(ptr dereferenceable(4) %p)
  ret void
}
