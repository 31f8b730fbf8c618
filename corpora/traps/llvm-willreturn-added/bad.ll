define void @f(i1 noundef %c) willreturn {
e:
  br label %l
l:
  br i1 %c, label %l, label %x
x:
  ret void
}
