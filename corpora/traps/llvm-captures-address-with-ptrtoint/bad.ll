define i64 @f(ptr captures(address) %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}
