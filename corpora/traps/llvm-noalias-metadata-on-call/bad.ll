declare void @g(ptr)
define void @f(ptr %p) {
  store i32 1, ptr %p, !alias.scope !2
  call void @g(ptr %p), !noalias !2
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
