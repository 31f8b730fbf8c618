func.func @f(%c: i1, %x: i32, %s: i32) -> i1 {
  %n = arith.constant false
  %h = arith.shli %x, %s : i32
  %p = arith.trunci %h : i32 to i1
  %r = arith.andi %c, %p : i1
  return %r : i1
}
