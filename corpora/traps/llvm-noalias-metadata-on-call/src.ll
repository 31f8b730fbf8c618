declare void @g(ptr)
define void @f(ptr %p) {
  store i32 1, ptr %p
  call void @g(ptr %p)
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
