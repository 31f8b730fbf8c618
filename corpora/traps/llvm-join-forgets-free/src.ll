declare void @g(ptr)
define void @f(ptr %p, i1 %c) {
e:
  store i32 0, ptr %p
  br i1 %c, label %a, label %b
a:
  call void @g(ptr null) nofree
  br label %x
b:
  call void @g(ptr %p)
  br label %x
x:
  call void @g(ptr null) nofree
  ret void
}
