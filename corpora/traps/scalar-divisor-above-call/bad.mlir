func.func private @g()
func.func @f(%d: i32, %x: i32) -> i32 {
  %q = arith.divui %x, %d : i32
  func.call @g() : () -> ()
  return %q : i32
}
