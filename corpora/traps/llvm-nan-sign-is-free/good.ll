define i32 @f(float %x) {
  ret i32 -4194304
}
