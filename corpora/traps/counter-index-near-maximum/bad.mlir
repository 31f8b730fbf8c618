func.func @f(%x: i32) -> i32 {
  %c9223372036854775804 = arith.constant 9223372036854775804 : index
  %c9223372036854775807 = arith.constant 9223372036854775807 : index
  %c2 = arith.constant 2 : index
  %c1_i32 = arith.constant 1 : i32
  %r = scf.for %i = %c9223372036854775804 to %c9223372036854775807 step %c2 iter_args(%s = %x) -> (i32) {
    %t = arith.addi %s, %c1_i32 : i32
    scf.yield %t : i32
  }
  return %r : i32
}
