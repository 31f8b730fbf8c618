define void @g(ptr readonly %p) {
  store i32 1, ptr %p
  ret void
}
define void @f(ptr %p) {
  ret void
}
