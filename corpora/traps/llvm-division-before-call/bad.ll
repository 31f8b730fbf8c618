declare void @g(ptr)
define i32 @f(i32 %x) {
  %d = udiv i32 1, %x
  call void @g(ptr null)
  ret i32 %d
}
