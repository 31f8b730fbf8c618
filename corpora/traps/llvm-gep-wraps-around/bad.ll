define i32 @f(ptr %p) {
  %q = getelementptr inbounds i32, ptr %p, i64 4611686018427387904
  %v = load i32, ptr %q
  ret i32 %v
}
