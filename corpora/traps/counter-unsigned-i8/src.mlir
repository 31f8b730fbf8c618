func.func @f(%x: i32) -> i32 {
  %c0_i32 = arith.constant 0 : i32
  %c250_i32 = arith.constant 250 : i32
  %c100_i32 = arith.constant 100 : i32
  %c1_i32 = arith.constant 1 : i32
  %r = scf.for unsigned %i = %c0_i32 to %c250_i32 step %c100_i32 iter_args(%s = %x) -> (i32) : i32 {
    %t = arith.addi %s, %c1_i32 : i32
    scf.yield %t : i32
  }
  return %r : i32
}
