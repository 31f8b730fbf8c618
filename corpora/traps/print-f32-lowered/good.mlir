func.func private @printF32(f32)
func.func private @printNewline()
func.func @f(%x: f32) {
  call @printF32(%x) : (f32) -> ()
  call @printNewline() : () -> ()
  return
}
