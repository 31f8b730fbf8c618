define i8 @f(ptr %p, ptr %q, i1 noundef %c) {
e:
  store i8 1, ptr %p, !tbaa !3
  br i1 %c, label %a, label %b
a:
  store i8 2, ptr %q, !tbaa !4
  br label %x
b:
  store i8 2, ptr %q
  br label %x
x:
  %v = load i8, ptr %p
  ret i8 %v
}
!0 = !{!"root"}
!1 = !{!"a", !0, i64 0}
!2 = !{!"b", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
