func.func @f(%n: i16, %by: i16) -> i32 {
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %hi = arith.extsi %n : i16 to i32
  %step = arith.extsi %by : i16 to i32
  %r = scf.for %i = %c0_i32 to %hi step %step iter_args(%s = %c0_i32) -> (i32) : i32 {
    %t = arith.addi %s, %c1_i32 : i32
    scf.yield %t : i32
  }
  return %r : i32
}
