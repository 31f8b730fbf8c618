define i5 @f(i5 %a) {
  %r = call i5 @llvm.fshl.i5(i5 %a, i5 %a, i5 10)
  ret i5 %r
}
declare i5 @llvm.fshl.i5(i5, i5, i5)
