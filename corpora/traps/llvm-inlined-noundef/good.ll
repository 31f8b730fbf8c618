define i32 @g(i32 noundef %x) {
  ret i32 0
}
define i32 @f(i32 %x) {
  ret i32 0
}
