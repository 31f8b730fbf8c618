define float @f(float %x, float %y, i1 %c, ptr %p) {
  %a = fadd nsz float %x, 1.0
  store float %a, ptr %p
  %b = select nsz i1 %c, float %x, float %y
  ret float %b
}
