define void @f(ptr %p, ptr %q) {
e:
  %c = icmp eq ptr %p, %q
  br i1 %c, label %t, label %x
t:
  store i8 0, ptr %p
  br label %x
x:
  ret void
}
