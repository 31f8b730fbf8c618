@a = global [4 x i32] zeroinitializer
define i32 @f() {
  %p = getelementptr i8, ptr getelementptr (i8, ptr @a, i64 4), i64 4
  %v = load i32, ptr %p
  ret i32 %v
}
