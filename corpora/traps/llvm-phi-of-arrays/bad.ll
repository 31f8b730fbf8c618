define i32 @f(i1 %c) {
e:
  %a = alloca [2 x i32]
  %b = alloca [2 x i32]
  store i32 1, ptr %a
  br i1 %c, label %t, label %x
t:
  br label %x
x:
  %p = phi ptr [%a, %t], [%b, %e]
  store i32 2, ptr %p
  %v = load i32, ptr %a
  ret i32 1
}
