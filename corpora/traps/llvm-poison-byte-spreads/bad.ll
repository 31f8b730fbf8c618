define void @f(ptr %p) {
  store i32 poison, ptr %p
  ret void
}
