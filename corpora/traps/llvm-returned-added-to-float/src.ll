define float @f(float noundef %x) {
  ret float %x
}
