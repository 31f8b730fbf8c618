define i8 @f(i8 noundef %x) {
  %q = udiv i8 %x, undef
  ret i8 %x
}
