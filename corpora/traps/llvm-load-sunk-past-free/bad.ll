declare void @g(ptr)
define i32 @f(ptr %p) {
  %v = load i32, ptr %p
  call void @g(ptr %p)
  %w = load i32, ptr %p
  ret i32 %v
}
