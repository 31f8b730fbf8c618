declare void @g(ptr)
@k = private unnamed_addr constant [2 x i8] c"ab", align 1
define void @f() {
  call void @g(ptr @k)
  ret void
}
