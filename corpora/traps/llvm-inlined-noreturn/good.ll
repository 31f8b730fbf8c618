define void @g() noreturn {
  ret void
}
define i32 @f() {
  ret i32 0
}
