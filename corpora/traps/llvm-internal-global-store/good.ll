@a = internal global i32 5
define void @f() {
  ret void
}
