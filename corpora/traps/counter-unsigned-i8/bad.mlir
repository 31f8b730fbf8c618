func.func @f(%x: i32) -> i32 {
  %c0_i8 = arith.constant 0 : i8
  %c250_i8 = arith.constant 250 : i8
  %c100_i8 = arith.constant 100 : i8
  %c1_i32 = arith.constant 1 : i32
  %r = scf.for unsigned %i = %c0_i8 to %c250_i8 step %c100_i8 iter_args(%s = %x) -> (i32) : i8 {
    %t = arith.addi %s, %c1_i32 : i32
    scf.yield %t : i32
  }
  return %r : i32
}
