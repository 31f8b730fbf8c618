func.func @f() -> i64 {
  %lo = arith.constant -6000000000000000000 : i64
  %hi = arith.constant 6000000000000000000 : i64
  %s = arith.constant 3000000000000000000 : i64
  %z = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %r = scf.for %i = %hi to %lo step %s iter_args(%a = %z) -> i64 : i64 {
    %b = arith.addi %a, %one : i64
    scf.yield %b : i64
  }
  return %r : i64
}
