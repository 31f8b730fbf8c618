define i32 @f(float %x) {
  ret i32 2143289344
}
