define i8 @f(i8 %x) {
  %a = alloca i8
  store i8 %x, ptr %a, !alias.scope !2
  %v = load i8, ptr %a, !noalias !2
  ret i8 %v
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
