define float @f(float %a) {
  %r = call float @llvm.minimum.f32(float %a, float 0.0)
  ret float %r
}
