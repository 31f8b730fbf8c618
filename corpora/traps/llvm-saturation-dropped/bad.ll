define i8 @f(float %a) {
  %r = fptosi float %a to i8
  ret i8 %r
}
