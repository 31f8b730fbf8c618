define i1 @f(i1 returned %x) {
  br i1 %x, label %a, label %b
a:
  ret i1 true
b:
  ret i1 false
}
