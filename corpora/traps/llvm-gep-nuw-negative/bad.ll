define i8 @f(ptr %p) {
  %q = getelementptr nuw i8, ptr %p, i64 -1
  %v = load i8, ptr %q
  ret i8 %v
}
