define i8 @f() {
  switch i8 undef, label %a []
a:
  ret i8 0
}
