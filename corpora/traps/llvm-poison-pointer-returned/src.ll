define ptr @f(ptr %p, ptr %q) {
  %g = getelementptr i8, ptr %p, i64 poison
  ret ptr %g
}
