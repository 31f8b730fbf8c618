define i8 @f(ptr %a, i8 %x) {
  store i8 %x, ptr %a
  %v = load i8, ptr %a
  ret i8 %v
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
