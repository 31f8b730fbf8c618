define i1 @f(i1 returned %x) {
  ret i1 %x
}
