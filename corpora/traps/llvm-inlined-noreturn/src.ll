define void @g() noreturn {
  ret void
}
define i32 @f() {
  call void @g()
  ret i32 1
}
