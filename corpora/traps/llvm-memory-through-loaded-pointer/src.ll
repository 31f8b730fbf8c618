define void @f(ptr %p) {
  %q = load ptr, ptr %p
  store i8 0, ptr %q
  ret void
}
