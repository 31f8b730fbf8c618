define void @f(i32 %n) {
entry:
  %c = icmp eq i32 %n, 0
  br i1 %c, label %x, label %r
r:
  %m = sub i32 %n, 1
  call void @g(i32 %m)
  br label %x
x:
  ret void
}
define void @g(i32 %n) {
entry:
  %c = icmp eq i32 %n, 0
  br i1 %c, label %x, label %r
r:
  %m = sub i32 %n, 1
  call void @f(i32 %m)
  br label %x
x:
  ret void
}
