@a = internal global i32 5
define void @f() {
  store i32 1, ptr @a
  ret void
}
