define ptr @f(ptr %p, ptr %q) {
  ret ptr %q
}
