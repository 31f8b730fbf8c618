define float @f(float %x, ptr %p) {
  %a = fadd nsz float %x, 1.0
  store float %a, ptr %p
  %b = select nsz i1 true, float %x, float %x
  ret float %b
}
