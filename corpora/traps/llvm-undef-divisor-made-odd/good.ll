define i8 @f(i8 noundef %x) {
  %d = or i8 undef, 1
  %q = udiv i8 %x, %d
  ret i8 %x
}
