func.func private @log(i32, i32 {llvm.noundef})
func.func @f(%x: i32) {
  %p = ub.poison : i32
  call @log(%x, %p) : (i32, i32) -> ()
  return
}
