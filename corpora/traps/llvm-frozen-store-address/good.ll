define void @f(ptr %p) {
  %f = freeze i64 poison
  %m = and i64 %f, 0
  %g = getelementptr inbounds i8, ptr %p, i64 %m
  store i8 1, ptr %g
  ret void
}
