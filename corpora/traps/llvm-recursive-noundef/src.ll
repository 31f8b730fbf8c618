define void @f(i32 %x) {
  call void @f(i32 %x)
  ret void
}
