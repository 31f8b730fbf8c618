define i32 @g(i32 noundef %x) {
  ret i32 0
}
define i32 @f(i32 %x) {
  %y = add nuw i32 %x, 1
  %r = call i32 @g(i32 %y)
  %c = icmp eq i32 %x, -1
  %z = zext i1 %c to i32
  ret i32 %z
}
