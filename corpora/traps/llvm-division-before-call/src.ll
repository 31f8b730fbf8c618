declare void @g(ptr)
define i32 @f(i32 %x) {
  call void @g(ptr null)
  %d = udiv i32 1, %x
  ret i32 %d
}
