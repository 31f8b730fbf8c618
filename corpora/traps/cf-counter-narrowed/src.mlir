func.func @f(%n: i64) -> i64 {
  %z = arith.constant 0 : i64
  %o = arith.constant 1 : i64
  %r = scf.for %i = %z to %n step %o iter_args(%a = %z) -> i64 : i64 {
    %b = arith.addi %a, %i : i64
    scf.yield %b : i64
  }
  return %r : i64
}
