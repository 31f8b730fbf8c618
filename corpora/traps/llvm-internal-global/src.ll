@a = internal global i32 5
define i32 @f() {
  %v = load i32, ptr @a
  ret i32 %v
}
