define i64 @f(ptr %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}
