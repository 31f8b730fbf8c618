@a = global i32 0
@b = global i32 0
define void @f(ptr %p) {
  store ptr @a, ptr %p
  ret void
}
