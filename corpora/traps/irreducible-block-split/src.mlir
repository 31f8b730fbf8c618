func.func private @a() -> i1
func.func private @b() -> i1
func.func @f(%c: i1) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  cf.cond_br %c, ^a, ^b
^a:
  %p = func.call @a() : () -> i1
  cf.cond_br %p, ^b, ^exit(%c0 : i32)
^b:
  %q = func.call @b() : () -> i1
  cf.cond_br %q, ^a, ^exit(%c1 : i32)
^exit(%r: i32):
  return %r : i32
}
