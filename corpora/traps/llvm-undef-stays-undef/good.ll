define i8 @f(i8 noundef %x) {
  %a = add i8 undef, %x
  ret i8 %a
}
