define ptr @f(ptr %s, ptr %p) {
  store ptr %p, ptr %s
  %t = getelementptr i8, ptr %s, i64 7
  store i8 1, ptr %t
  %q = load ptr, ptr %s
  ret ptr %p
}
