define i8 @f(ptr %p, ptr %q, i1 noundef %c) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}
!0 = !{!"root"}
!1 = !{!"a", !0, i64 0}
!2 = !{!"b", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
