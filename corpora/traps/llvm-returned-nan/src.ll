define float @f(float noundef returned %x, ptr %p) {
  %c = fcmp uno float %x, %x
  %z = zext i1 %c to i8
  store i8 %z, ptr %p
  ret float %x
}
