define i32 @f(float %x) {
  %a = fdiv float 0.0, 0.0
  %i = bitcast float %a to i32
  ret i32 %i
}
