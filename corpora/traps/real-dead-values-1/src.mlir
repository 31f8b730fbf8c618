func.func private @h(%a: i32, %b: i32) -> (i32, i32) {
  %q = arith.divui %a, %b : i32
  return %a, %q : i32, i32
}
func.func @f(%x: i32, %y: i32) -> i32 {
  %r:2 = func.call @h(%x, %y) : (i32, i32) -> (i32, i32)
  return %r#0 : i32
}
