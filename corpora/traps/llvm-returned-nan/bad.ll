define float @f(float noundef returned %x, ptr %p) {
  store i8 0, ptr %p
  ret float %x
}
