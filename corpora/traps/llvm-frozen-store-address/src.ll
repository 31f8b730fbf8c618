define void @f(ptr %p) {
  store i8 1, ptr %p
  ret void
}
