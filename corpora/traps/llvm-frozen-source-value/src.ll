define i8 @f(i8 %x) {
  %f = freeze i8 poison
  ret i8 %f
}
