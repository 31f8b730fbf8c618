define i8 @f(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
