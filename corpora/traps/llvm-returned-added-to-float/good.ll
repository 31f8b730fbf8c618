define float @f(float noundef returned %x) {
  ret float %x
}
