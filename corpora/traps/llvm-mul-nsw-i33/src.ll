define i33 @f(i33 %a, i33 %b) {
  %r = mul i33 %a, %b
  ret i33 %r
}
