@a = global i32 0
@b = global i32 0
define void @f(ptr %p) {
  store ptr @b, ptr %p
  ret void
}
