@a = global [4000000 x i32] zeroinitializer
define i32 @f(ptr %p) {
  store i32 1, ptr @a
  store i32 2, ptr %p
  %v = load i32, ptr @a
  ret i32 1
}
