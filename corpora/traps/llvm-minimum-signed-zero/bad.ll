define float @f(float %a) {
  %c = fcmp ult float %a, 0.0
  %r = select i1 %c, float %a, float 0.0
  ret float %r
}
