define void @f(i32 noundef %x) {
  call void @f(i32 %x)
  ret void
}
