define void @g(i1 %c) {
entry:
  br label %l
l:
  br i1 %c, label %l, label %x
x:
  ret void
}
define void @f(i1 %c) mustprogress {
  call void @g(i1 %c)
  ret void
}
