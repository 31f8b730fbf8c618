declare void @h(i64)
define i32 @f() {
  %a = alloca [2 x i32]
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  call void @h(i64 %i)
  %v = load i32, ptr %a
  ret i32 %v
}
