define void @f(i1 noundef %c) {
e:
  br label %o
o:
  br label %i
i:
  br i1 %c, label %i, label %t, !llvm.loop !0
t:
  br label %o
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
