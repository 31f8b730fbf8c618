define void @g() align 64 {
  ret void
}
define i64 @f() {
  %i = ptrtoint ptr @g to i64
  %r = and i64 %i, 63
  ret i64 %r
}
