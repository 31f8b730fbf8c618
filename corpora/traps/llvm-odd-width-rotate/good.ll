define i5 @f(i5 %a) {
  ret i5 %a
}
declare i5 @llvm.fshl.i5(i5, i5, i5)
