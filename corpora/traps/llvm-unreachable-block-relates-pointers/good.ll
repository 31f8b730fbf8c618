define i8 @f(ptr %p) {
e:
  br label %r
d:
  %g = getelementptr i8, ptr %g, i64 1
  %a = alloca i8
  br label %r
r:
  %h = phi ptr [%p, %e], [%g, %d]
  %v = load i8, ptr %h
  ret i8 %v
}
