declare void @g(ptr)
define void @f(ptr %p) {
  store i32 1, ptr %p, !tbaa !3
  call void @g(ptr %p)
  ret void
}
!0 = !{!"r"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
