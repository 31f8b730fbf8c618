define i8 @f(i1 %c) {
  ret i8 0
}
