define i8 @f(i8 noundef %x) {
  %f = freeze i8 poison
  %d = or i8 %f, 1
  %q = udiv i8 %x, %d
  ret i8 %x
}
