func.func @f(%x: i32) -> i32 {
  %c0_i9 = arith.constant 0 : i9
  %c250_i9 = arith.constant 250 : i9
  %c100_i9 = arith.constant 100 : i9
  %c1_i32 = arith.constant 1 : i32
  %r = scf.for unsigned %i = %c0_i9 to %c250_i9 step %c100_i9 iter_args(%s = %x) -> (i32) : i9 {
    %t = arith.addi %s, %c1_i32 : i32
    scf.yield %t : i32
  }
  return %r : i32
}
