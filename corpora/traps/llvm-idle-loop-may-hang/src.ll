define i8 @f(i8 noundef %n) {
  ret i8 0
}
