func.func private @g()
func.func @f(%d: i32, %x: i32) -> i32 {
  func.call @g() : () -> ()
  %q = arith.divui %x, %d : i32
  return %q : i32
}
