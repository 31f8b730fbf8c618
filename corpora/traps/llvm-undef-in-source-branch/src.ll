define i8 @f() {
  %f = freeze i1 undef
  %r = select i1 %f, i8 1, i8 2
  ret i8 %r
}
