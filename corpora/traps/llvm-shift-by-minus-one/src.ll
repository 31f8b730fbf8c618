define i64 @f(i64 %a) {
  ret i64 0
}
