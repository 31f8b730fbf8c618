define i64 @f(i64 %a) {
  %r = shl nuw i64 0, -1
  ret i64 %r
}
