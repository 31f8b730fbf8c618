define void @f() {
  call void @f()
  ret void
}
