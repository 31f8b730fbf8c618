define void @f(ptr %p) {
  store i32 0, ptr %p
  store i8 poison, ptr %p
  store i8 1, ptr %p
  ret void
}
