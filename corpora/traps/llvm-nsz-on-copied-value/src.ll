define float @f(float %x, ptr %p) {
  %a = fadd nsz float %x, 1.0
  store float %a, ptr %p
  ret float %x
}
