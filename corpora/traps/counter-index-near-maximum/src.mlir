func.func @f(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c2 = arith.constant 2 : index
  %c1_i32 = arith.constant 1 : i32
  %r = scf.for %i = %c0 to %c3 step %c2 iter_args(%s = %x) -> (i32) {
    %t = arith.addi %s, %c1_i32 : i32
    scf.yield %t : i32
  }
  return %r : i32
}
