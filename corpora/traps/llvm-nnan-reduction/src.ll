define float @f(<2 x float> %v) {
  %r = call float @llvm.vector.reduce.fadd.v2f32(float 0.0, <2 x float> %v)
  ret float %r
}
declare float @llvm.vector.reduce.fadd.v2f32(float, <2 x float>)
