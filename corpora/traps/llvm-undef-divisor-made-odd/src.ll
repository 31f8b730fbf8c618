define i8 @f(i8 noundef %x) {
  ret i8 %x
}
