declare void @g(ptr)
define i32 @f() {
  %a = alloca [2 x i32]
  call void @g(ptr %a)
  store i32 1, ptr %a
  call void @g(ptr null)
  %v = load i32, ptr %a
  ret i32 1
}
