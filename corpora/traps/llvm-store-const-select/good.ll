@k = constant i32 1
define void @f(i1 %c, ptr %p) {
  %q = select i1 %c, ptr @k, ptr %p
  store i32 2, ptr %p
  ret void
}
