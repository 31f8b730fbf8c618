define void @f(ptr %p, ptr %q, i64 noundef %n) {
  ret void
}
