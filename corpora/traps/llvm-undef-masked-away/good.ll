define i8 @f(i8 %x) {
  %a = and i8 undef, 0
  ret i8 %a
}
