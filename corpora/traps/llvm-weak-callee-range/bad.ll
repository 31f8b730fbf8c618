define weak range(i32 0, 1) i32 @g() {
  ret i32 0
}
define i32 @f() {
  %r = call i32 @g()
  ret i32 0
}
